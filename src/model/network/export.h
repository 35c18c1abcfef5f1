/* What a job needs of a network beside its Model. */
#pragma once

#include "model/model.h"

/* False, with an error, if the network has clocks and the question is not --never. */
bool network_admits(const Model *network, bool is_never, Diagnostics *diagnostics);
/* False, with an error, if an engine, the machine or the export met a run that ends in a fault, such as an
 * index out of bounds. */
bool network_ran_clean(const Model *network, Diagnostics *diagnostics);
ModelStart network_start(const Model *network, Budget *budget);
/* The product as one TChecker process. False if the budget or a fault stopped it. */
bool network_export(const Model *network, Budget *budget, GString *out);
