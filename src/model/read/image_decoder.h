/* What the decoders of images share. Each function returns false after an error. */
#pragma once

#include "model/read/image.h"

typedef struct ImageDecoder {
    const uint8_t *at, *end;
    Image *image;
    ImageCell cell;
    Span named_at;
    Diagnostics *diagnostics;
} ImageDecoder;

bool image_refuse(const ImageDecoder *decoder, const char *reason);
/* Whether an image of this size, channels and depth is within the limits on bytes and on cells. */
bool image_check_size(const ImageDecoder *decoder);

bool image_decode_bmp(ImageDecoder *decoder);
