/* The one routine that draws: every format is this on another Cairo surface. */
#pragma once

#include "report/figure/page/page.h"

/* Paints the layers `first..last` as they are at the step. One unit of `cairo` is a point. */
void page_paint(const Page *page, Layer first, Layer last, double step, cairo_t *cairo);
/* Whether those layers show the same items at both steps. */
bool page_shows_same(const Page *page, Layer first, Layer last, double one, double other);
