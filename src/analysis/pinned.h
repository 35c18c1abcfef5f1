/* Makes the existential traces of a side question begin with runs that are already known. */
#pragma once

#include "model/plan.h"
#include "problem/result.h"

typedef struct Pinned {
    const Machine **machines; /* the problem's, some of them following a run; NULL on a symbolic model */
    const Formula *follows; /* done if the traces begin with those runs; `true` where machines see to that */
    GPtrArray *followers;
} Pinned;

/* Pins the traces of `answer` whose binder is existential. A symbolic run goes on freely. */
Pinned pin_traces(const Problem *problem, const Result *answer, PlanEnding ending);
void pinned_clear(Pinned *pinned);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pinned, pinned_clear)
