/* The fact of a `knows` along one run. Its `once` and `initially` each need one bit of the run's past. */
#pragma once

#include "model/machine.h"

/* A bit for each of those operators: its value at the last step. */
typedef uint32_t PastValues;
#define BEFORE_THE_START ((PastValues)1 << 31)

typedef struct FactReading {
    bool is_true;
    PastValues past; /* for the next step */
} FactReading;

typedef struct PastFormula PastFormula;

/* It lives as long as the arena. */
PastFormula *past_formula_new(Arena *arena, const Expr *fact);
FactReading past_formula_read(const PastFormula *formula, const Machine *machine, Step step, PastValues past);
