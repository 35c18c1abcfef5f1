/* A question about a model, with every name resolved: all that an engine is given. */
#pragma once

#include "logic/hyper/spec.h"
#include "logic/temporal/temporal.h"
#include "model/model.h"

typedef enum Question {
    QUESTION_HYPER,  /* `spec`, with a body */
    QUESTION_ALWAYS, /* `spec`, with `always` */
    QUESTION_CLAIMS, /* all the claims of a symbolic model, together */
    QUESTION_CTL,    /* `temporal` */
    QUESTION_LTL,    /* `temporal` */
    QUESTION_NEVER,  /* `event` */
} Question;

/* Counted work, never the clock, so that a limit on it gives the same bytes each time. Engines scale their
 * counts so that a unit is roughly a microsecond. */
typedef uint64_t Effort;

/* What becomes of the objectives of `spec`. */
typedef enum Ranking {
    RANKING_NONE,          /* they are ignored, as by `verify` and by side questions */
    RANKING_LEXICOGRAPHIC, /* the plan with the least Score */
    RANKING_PARETO,        /* of two: a plan for each pair of values that no plan beats; see incumbent.h */
} Ranking;

typedef struct Incumbent Incumbent;
typedef struct Tuning Tuning;

/* It owns nothing, so a side question is a copy with some fields changed. */
typedef struct Problem {
    Question question;
    const Model *model;
    const Spec *spec;
    /* The self-composition: a machine for each binder of `spec`, given plans included; one for CTL, and for
     * LTL except on a network. NULL on a symbolic model. Equal pointers mean equal runs. */
    const Machine *const *machines;
    const TemporalSpec *temporal;
    Symbol event;
    const char *const *assumptions; /* NULL, or each --assume and then NULL */

    bool earliest;   /* synth: `done` must be the least deadline */
    Ranking ranking; /* only with `earliest` and an incumbent; `done` is then the least for the plan found */
    int depth;       /* how far bmc and kind go; negative: until the budget stops */
    Effort most_effort; /* past it the engine gives up with VERDICT_UNKNOWN; 0: no limit */
    Budget *budget;
    const Tuning *tuning; /* the constants that steer the engines, or NULL for the standard ones */
    Incumbent *incumbent; /* with `earliest`: where engines leave plans on the way; or NULL */
} Problem;

static inline size_t problem_property_count(const Problem *problem) {
    return problem->question == QUESTION_CLAIMS ? problem->model->claim_count : 1;
}

/* The runs that an observer of that trace holds possible: its machine, apart from any given plan. */
static inline const Machine *problem_world(const Problem *problem, Frame frame) {
    return model_machine(problem->model, problem->spec->binders[frame].range, problem->budget);
}

/* How many binders share the quantifier of the first. */
static inline size_t problem_leading_count(const Problem *problem) {
    const Spec *spec = problem->spec;
    size_t count = 1;
    while (count < spec->binder_count && spec->binders[count].quantifier == spec->binders[0].quantifier)
        count++;
    return count;
}
