/* The geometry that all rows of a chart share. */
#pragma once

#include "report/figure/plot.h"

#define LABEL_GAP_EMS 0.5 /* between the labels and the first column */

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
/* Adds a line that names the rows after it, below all that is on the page. */
void chart_heading(const Chart *chart, const char *words);
/* A faint line across the columns. */
void chart_rule(const Chart *chart, double y);
