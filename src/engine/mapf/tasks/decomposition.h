/* Task decomposition. What couples the traces in time (all are at their goals at once, one phase follows
 * another) becomes a temporal network. What is left is subtasks of one trace or a few, and separations.
 *
 * Every plan that is done at step D meets the decomposition on some schedule with TIME_FINISH = D, so
 * refuting it refutes the formula. The converse holds too, unless it `is_relaxed`. */
#pragma once

#include "engine/core/ties.h"
#include "engine/mapf/tasks/temporal_network.h"
#include "engine/mapf/tasks/traces.h"

typedef struct Subtask {
    Period period;
    const Formula *formula; /* it starts at the start, and is done by the end */
    const Expr *invariant;  /* or else: this is true throughout */
    const Expr *meeting;    /* if the formula is a hold of a state that keeps two traces near: that state */
    uint32_t id;            /* its place in the decomposition */
    /* The subtasks under the `while` of an invariant. It is in force at least as long as any of them. */
    uint32_t first_covered, end_covered;
    TaskScope scope;
    bool is_punctual; /* the formula is done at the end, and no sooner */
} Subtask;
typedef VECTOR(Subtask) Subtasks;

/* No two of these traces share a vertex or, with `edges`, swap places or cross. */
typedef struct Separation {
    Period period;
    const Support *traces;
    bool edges;
} Separation;

typedef struct Decomposition {
    TemporalNetwork *network;
    Subtasks subtasks;
    VECTOR(Separation) separations;
    bool has_meeting;
    bool is_relaxed; /* it lets a phase follow a later completion than the first */
} Decomposition;

/* How `f * g` on several traces is read, as in `([p_a]^[0,9] & [p_b]^[0,9]) * [q_a]^[0,9]`. */
typedef enum PhaseReading {
    PHASES_RELAXED,  /* `g` starts at some step after `f` is done */
    PHASES_PUNCTUAL, /* the same, but with a choice of the trace that keeps `f` from being done sooner */
    PHASES_WHOLE,    /* it is one subtask */
} PhaseReading;

/* Of the problem's body. NULL if it has too many parts. */
Decomposition *decomposition_new(Arena *arena, const TeamTraces *traces, PhaseReading reading);

static inline const Support *subtask_support(const Subtask *subtask) {
    return subtask->formula ? subtask->formula->support : subtask->invariant->support;
}

/* Whether it is an invariant on the states of two traces that are not fixed, and on nothing else. */
static inline bool subtask_is_pair_invariant(const Subtask *subtask) {
    return subtask->invariant && subtask->scope.count == 2 && !subtask->scope.reads_fixed &&
           !subtask->invariant->support->acting;
}

/* If it is one, the Manhattan distance beyond which it is sure to hold. Else NO_REACH. */
int32_t subtask_margin(const TeamTraces *traces, const Subtask *subtask);

/* The trace whose agent carries it out. */
static inline Frame subtask_owner(const Subtask *subtask) {
    if (subtask->scope.count) return subtask->scope.frames[0];
    return subtask->scope.reads_fixed ? subtask_support(subtask)->frames[0] : 0;
}
