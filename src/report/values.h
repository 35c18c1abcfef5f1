/* Values as every report spells them. Plans have millions, so none of this goes through printf. */
#pragma once

#include "problem/result.h"

void append_number(GString *out, int64_t number);
/* A VAR_POS value: `s_2_5` on a grid, else the state's name. */
void append_place(GString *out, const Model *model, Value pos);
void append_value(GString *out, const Model *model, VariableId variable, Value value);
/* To the micrometre, whatever the locale. */
void append_decimal(GString *out, double number);

static inline Value trace_value(const Trace *trace, size_t step, VariableId variable) {
    return machine_value(trace->machine, variable, trace->steps[step]);
}
