/* Axes with round numbers, as many as fit. */
#pragma once

#include "report/figure/page/page.h"

typedef struct Axis {
    const char *title;
    double first, last; /* the values at the left and right, or at the bottom and top */
    double finest;      /* the least distance between ticks: 1 for what is counted */
} Axis;

/* The room that an axis needs on the left of a frame. */
double axis_left_width(Page *page, Axis axis);
void axis_draw_left(Page *page, Axis axis, Box frame);
/* Makes the page end below the axis. */
void axis_draw_bottom(Page *page, Axis axis, Box frame);
