/* Every problem comes down to queries of one form: can the leading traces be chosen so that the body is done,
 * whatever the inner quantifiers do? */
#pragma once

#include "engine/core/successors.h"
#include "engine/search/context.h"

typedef struct Query {
    Solver *solver;
    /* The prefix, as maximal groups of like quantifiers. They alternate; the first is existential. */
    const Block *blocks;
    size_t block_count;
    Residual body;
    const Machine *const
        *machines;        /* by frame; observed where the body reads `knows`. Runs are not on these */
    Time horizon;         /* it must be done by this step */
    bool earliest;        /* and as early as it can be */
    const char *progress; /* words for "… before step N", or NULL to keep quiet */
    bool sweeps;          /* the second block is more existential traces, kept as bit beliefs */
    Time pauses;          /* in place of a timing: a bit belief lets the leading trace pause this often */
    bool keeps_near;      /* a bit belief keeps only the cases nearest to the first trace; see simulation.h */
    bool is_relaxed;   /* a `!f` in its body may have lost its clock, and be done before the heuristic says */
    bool seeks_alibis; /* it may fill the solver's `alibis` */
} Query;

static inline bool block_is_universal(size_t depth) { return depth % 2; }

static inline bool query_is_endless(const Query *query) { return query->horizon >= FOREVER - 1; }

/* It is the last frame. */
static inline bool query_has_timing(const Query *query) {
    const Block *last = &query->blocks[query->block_count - 1];
    return last->frames[last->count - 1] == query->solver->trace_count;
}

/* The timing has no machine. */
static inline bool query_observes(const Query *query, Frame frame) {
    return frame < query->solver->trace_count &&
           query->machines[frame] != solver_machine(query->solver, frame);
}

static inline bool query_observes_block(const Query *query, size_t depth) {
    for (size_t i = 0; i < query->blocks[depth].count; i++)
        if (query_observes(query, query->blocks[depth].frames[i])) return true;
    return false;
}

static inline const Machine *query_first_machine(const Query *query, size_t depth) {
    return solver_machine(query->solver, query->blocks[depth].frames[0]);
}

/* How long a search may go on before it is paused: until either is reached. */
typedef struct Quota {
    size_t expansions;
    Nanoseconds mark; /* of the solver's work */
} Quota;

/* Counts one more expansion, if there may be one. */
static inline bool quota_take(Quota *quota, Solver *solver) {
    enum { RESIDUAL_NANOSECONDS = 256 };
    const size_t residuals = residuals_size(solver->store);
    work_spend(&solver->work, (residuals - solver->counted_residuals) * RESIDUAL_NANOSECONDS);
    solver->counted_residuals = residuals;
    if (!quota->expansions || work_past(&solver->work, quota->mark)) return false;
    quota->expansions--;
    solver->expanded++;
    return true;
}

/* For a search that joins a portfolio: enough to walk straight to the horizon. */
static inline Quota query_head_start(const Query *query) {
    const Tuning *tuning = solver_tuning(query->solver);
    const bool has_sets = (query->block_count > 1 && !query->sweeps) || query_observes_block(query, 0);
    /* One that compares sets of cases at one place slows down as it goes. */
    const bool slows_down =
        has_sets && (machine_roams(query_first_machine(query, 0)) || query_is_endless(query));
    return (Quota){tuning->head_start_per_step * (query->horizon + tuning->head_start_spare_steps),
                   work_mark(&query->solver->work, slows_down ? tuning->head_start_with_beliefs : UNLIMITED)};
}
