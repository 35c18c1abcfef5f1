/* What the parser of a formula may ask about the model, without knowing what a model is. */
#pragma once

#include "expr/normal.h"
#include "expr/signature.h"

enum { NO_AGENT = -1 };

typedef enum Variant { VARIANT_PLAIN, VARIANT_CRASH, VARIANT_BUMP } Variant;

/* The runs that a trace ranges over: `in crash(rover)` is {rover's index, VARIANT_CRASH}. */
typedef struct Range {
    int agent; /* or NO_AGENT: the model itself */
    Variant variant;
} Range;

#define WHOLE_MODEL ((Range){NO_AGENT, VARIANT_PLAIN})

typedef struct Vocabulary {
    const Signature *signature;
    const char *const *agents; /* without `crash` and `bump` */
    size_t agent_count;
    const char *const *events; /* of a network */
    size_t event_count;
    MapSize map;
    bool is_grid;     /* it has `dist`, `crash` and `bump` */
    bool is_symbolic; /* it has no VAR_POS, …, and so no `apart`; its `pos` is the whole state */

    const void *context;
    /* Whether any run starts in that range. NULL: always. */
    bool (*has_runs)(const void *context, Range range);
    /* False for a region, a variable or a cost that only other agents have. NULL: always. */
    bool (*defines)(const void *context, Range range, VariableId variable);
    /* On a grid, the value of VAR_POS that a name such as "s_2_5" stands for. */
    bool (*cell_named)(const void *context, const char *name, Value *cell);
} Vocabulary;
