/* The panels that have steps as their axis: the timeline, and what an observer sees. Chosen together, they
 * are one chart. */
#pragma once

#include "report/figure/chart/signal.h"

/* Each step is a column; rows have a label on their left. */
typedef struct Chart {
    const Plot *plot;
    double left; /* of the first column; the last ends at the page's right margin */
    Time last;
} Chart;

static inline double chart_slot(const Chart *chart) {
    return (chart->plot->page->right - chart->left) / ((double)chart->last + 1);
}

/* The columns first..last, from top to bottom. */
static inline Box chart_box(const Chart *chart, Time first, Time last, double top, double bottom) {
    return (Box){chart->left + (double)first * chart_slot(chart), top,
                 chart->left + (double)(last + 1) * chart_slot(chart), bottom};
}

/* Writes a label left of the columns. */
void chart_label(const Chart *chart, const char *words, double y, Colour colour);

/* These add rows below all that is on the page. */
void phases_draw(const Chart *chart);
void rows_draw(const Chart *chart, const Signal *signal);
/* The width that the labels of a signal's rows would like. */
double rows_label_width(const Chart *chart, const Signal *signal);

/* False if there is nothing to show. `ground` is NULL unless the model is a grid. */
bool chart_draw(const Plot *plot, const Ground *ground, bool timeline, bool observer);
