/* The contract of every engine. */
#pragma once

#include "problem/problem.h"
#include "problem/result.h"

/* NULL if the engine takes the problem; else why not, to follow "the NAME engine …": "needs a finite model".
 * It is cheap, and does not look at `problem->machines`, which may not exist yet. */
typedef const char *EngineRefusal(const Problem *problem);

#define REFUSES_KNOWLEDGE "cannot decide `knows`; the search engine can"
#define REFUSES_RANKING "cannot `minimize`"

/* For an engine that keeps arrays by state. If a machine is too large for that, it gives the reason. */
static inline bool gives_up_listing_states(const Problem *problem, Result *result) {
    const size_t count = !problem->machines ? 0 : problem->spec ? problem->spec->binder_count : 1;
    for (size_t frame = 0; frame < count; frame++)
        if (!machine_can_list_states(problem->machines[frame])) {
            result->reason = "the robot's cells times its values are too many states for this engine to list";
            return true;
        }
    return false;
}

/* Fills the engine's fields of one fresh result for each property of the problem.
 *
 * For a bounded formula that holds and leads with `exists`: a ROLE_WITNESS for each leading binder, with
 * steps 0..done. For one that is violated and leads with `forall`: a ROLE_COUNTEREXAMPLE for each, of one
 * length, ending as soon as failure is certain. Under a timing the steps are those of the traces themselves,
 * not re-timed; `advances` is set when every binder is shown and the timing's quantifier is theirs.
 *
 * With a ranking, a plan comes with its `costs` and is the optimal one. Others go to the incumbent.
 *
 * An engine that cannot tell leaves VERDICT_UNKNOWN: the budget stopped, `most_effort` is spent, or `reason`
 * says why more effort would not help. It always reports its `effort`. */
typedef void EngineSolver(const Problem *problem, Result *const *results);
