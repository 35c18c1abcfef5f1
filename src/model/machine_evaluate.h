/* State formulas on one step of one machine. */
#pragma once

#include "model/machine.h"

/* Every frame reads that step. */
Value machine_evaluate(const Machine *machine, const Expr *expr, Step step);
