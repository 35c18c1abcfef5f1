/* The product of a network as one TChecker process. */
#pragma once

#include "model/model.h"

/* False if the budget stopped it. */
bool network_export(const Model *network, Budget *budget, GString *out);
