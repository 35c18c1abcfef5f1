/* Figures of a model and a result. The same arguments give the same bytes. */
#pragma once

#include "problem/result.h"
#include "report/figure/options.h"

/* Before solving: whether the extension of `path` and the options make sense for this model. */
bool figure_check(const char *path, const FigureOptions *options, const Model *model,
                  Diagnostics *diagnostics);

/* The bytes of the file, in the format that the extension of `path` names; the caller writes them. Without
 * a result it draws the problem alone. NULL after an error, which a stopped budget is too. */
GBytes *figure_draw(const char *path, const FigureOptions *options, const Model *model, const Result *result,
                    Budget *budget, Diagnostics *diagnostics);
/* The same for one of many Results. If they have a Pareto front it draws that instead, unless the options
 * name panels or the format is one for runs: .gif or .dot. */
GBytes *figure_draw_among(const char *path, const FigureOptions *options, const Model *model,
                          const Result *result, const GPtrArray *all, Budget *budget,
                          Diagnostics *diagnostics);
