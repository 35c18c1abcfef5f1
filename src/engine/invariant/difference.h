/* Conditions in difference logic: Booleans, and bounds on x - y. */
#pragma once

#include "engine/invariant/safety.h"
#include "engine/invariant/zone.h"

typedef enum ConditionKind { CONDITION_ALL, CONDITION_ANY, CONDITION_BOOLEAN, CONDITION_BOUND } ConditionKind;

/* Negations are moved inside. Indices are those of a box for a step. */
typedef struct Condition Condition;
struct Condition {
    ConditionKind kind;
    uint32_t count;
    const Condition **parts;
    uint32_t i, j; /* a bound on i - j; or Boolean i has the Setting j */
    Bound bound;
};

/* How a system's variables lie in a box. */
typedef struct Differences {
    Arena *arena;
    uint32_t *places; /* by variable: its number, from 1, or its Boolean */
    size_t numbers, booleans;
    int64_t scale;                               /* constants are multiplied by it, to make them whole */
    GArray *symbols;                             /* the Symbol that each number stands for */
    const Condition *initial, *step, **failures; /* the last by goal */
} Differences;

/* NULL if the system or a goal is not in difference logic, or is too large. */
Differences *differences_new(const Safety *safety);
void differences_free(Differences *differences);

/* The zone of a state as an expression, in the question's pool. */
const Expr *differences_describe(const Differences *differences, const Safety *safety, const Box *box);
