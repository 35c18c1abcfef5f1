/* A figure before it has a format. */
#pragma once

#include "report/figure/settings.h"

/* The panels, one below the other, and their legends. NULL after an error; if the budget stops, NULL or a
 * part. */
Page *figure_compose(const Settings *settings, const Model *model, const Result *result, Budget *budget,
                     Diagnostics *diagnostics);
