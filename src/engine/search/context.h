/* What all the searches for one problem share, and the runs that they leave there. */
#pragma once

#include "engine/core/distance_cache.h"
#include "engine/core/observed.h"

/* What a search for a counterexample to `forall … exists` saw of the inner trace. Either may be NULL. */
typedef struct Alibis {
    Frame frame;
    GArray *states;   /* where it could still be, one step before the counterexample ends */
    GArray **example; /* for a given plan: by frame, runs that satisfy the body together */
} Alibis;

/* What is known of the earliest plan before the search for it is over. */
typedef struct Anytime {
    EngineSolver *solve; /* this engine, which is asked for any plan */
    Result *answer;      /* the best plan, or that there is none; or NULL */
    Time lower_bound;
    bool is_settled; /* the answer is the solver's, which has stopped */
    Nanoseconds next_turn;
} Anytime;

typedef struct Solver {
    const Problem *problem;
    Arena *arena; /* owns all but the anytime answer */
    Work work;
    Residuals *store;
    DistanceCache *distances;
    ObservedMachines *observed;
    size_t trace_count; /* a timing counts as one more trace, with this number as its frame */
    FrameSet fixed;     /* the traces that have only one run */
    FrameSet
        only_acting; /* those of which only the actions matter, and which can take any: one start will do */
    GArray **runs;   /* for each frame, the Steps found so far; of a timing, `action` is who advances */
    Alibis alibis;
    Anytime anytime;
    size_t expanded;
    size_t counted_residuals; /* the work of making these has been counted */
    Time noted_step;
    Nanoseconds next_note;
    Symbol stay;
} Solver;

/* It lives as long as the arena. */
Solver *solver_new(Arena *arena, const Problem *problem);

/* Once this is true, whatever was computed since it was last false is void. */
static inline bool solver_stopped(const Solver *solver) { return work_exhausted(&solver->work); }
static inline const Tuning *solver_tuning(const Solver *solver) { return solver->work.tuning; }
static inline const Machine *solver_machine(const Solver *solver, Frame frame) {
    return solver->problem->machines[frame];
}

static inline void run_copy(GArray *run, const GArray *from) {
    g_array_append_vals(g_array_set_size(run, 0), from->data, from->len);
}
/* Ends a run where its trace was dropped. `initial` is where it began. */
void solver_trim_run(Solver *solver, Frame frame, State initial);
/* Cuts a trace's run to `length` steps, or lengthens it, waiting where it can. */
void solver_fit_run(Solver *solver, Frame frame, size_t length);
/* Gives the result that many steps of the leading traces' runs, and their timing. */
void solver_show_runs(Solver *solver, Result *result, Role role, size_t length);
