/* A saved result, read back from its JSON. */
#pragma once

#include "problem/result.h"

/* An array of one Result for each property, which frees them; their traces are runs of the model's machines.
 * NULL after an error. */
GPtrArray *results_read(const Source *json, const Model *model, Budget *budget, Diagnostics *diagnostics);
