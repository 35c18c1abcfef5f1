/* A page as the bytes of a file. Equal pages give equal bytes.
 * Each encoder appends to `out`, and returns NULL or, if it failed, why. */
#pragma once

#include "report/figure/page/page.h"

/* `pixels` is the width of the picture; an SVG with none (0) is measured in points. */
typedef const char *Encoder(const Page *page, int pixels, GByteArray *out);

Encoder encode_png, encode_gif, encode_pdf, encode_svg;

/* Whether the page's budget allows so many bytes for each pixel of such an image. If not, it stops. */
bool encode_has_room(const Page *page, int pixels, size_t pixel_bytes);
/* A context in points on a new image, `pixels` wide; cairo_status tells if it was too large. */
cairo_t *encode_open_image(const Page *page, int pixels);
/* Destroys the context, and returns NULL or what went wrong with it. */
const char *encode_close(cairo_t *cairo);
