/* The belief panel: for each observer, how many states it holds possible, on a logarithmic scale; and for
 * each `knows`, a bar over the steps at which it is true. */
#pragma once

#include "report/figure/chart/columns.h"

/* Adds its rows below all that is on the page. */
void beliefs_draw(const Chart *chart);
/* The width that its labels need. */
double beliefs_label_width(const Plot *plot);
