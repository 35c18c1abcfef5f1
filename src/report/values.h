/* The values of a model's traces, as every report spells them. */
#pragma once

#include "model/value_text.h"
#include "problem/result.h"

/* A VAR_POS value: `s_2_5` on a grid, else the state's name. */
void append_place(GString *out, const Model *model, Value pos);
void append_variable(GString *out, const Model *model, VariableId variable, Value value);
/* As a formula has them, without the trace: `changes(cam & mic)`, and `knows(cam, vault, 3)`. */
void append_view(GString *out, const KnowledgeText *about);
void append_knowledge(GString *out, const KnowledgeText *about);
/* To the micrometre, whatever the locale. */
void append_decimal(GString *out, double number);

/* Whether the text has a character that would not be read back as it is: a control character other than a
 * tab or a line feed, a space other than the plain one, or an invisible one. */
bool text_needs_escapes(const char *text);

static inline Value trace_value(const Trace *trace, size_t step, VariableId variable) {
    return machine_value(trace->machine, variable, trace->steps[step]);
}

/* False for a variable or a cost that only other agents have. */
static inline bool trace_has_value(const Model *model, const Trace *trace, VariableId variable) {
    const Vocabulary *vocabulary = &model->vocabulary;
    return !vocabulary->defines || vocabulary->defines(vocabulary->context, trace->range, variable);
}

/* What a step on a grid comes to. A blocked move waits, and so does any action after a crash. */
typedef enum Deed {
    DEED_MOVES,
    DEED_TURNS,
    DEED_ACTS /* by one of the robot's `actions` */,
    DEED_WAITS
} Deed;

Deed trace_deed(const Trace *trace, size_t step);
