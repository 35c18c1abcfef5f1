/* The search engine under a tuning. */
#pragma once

#include "engine/core/normal_form.h"
#include "engine/hyper/prepared.h"
#include "engine/random_tuning.h"
#include "engine/search/search.h"
#include "problem/incumbent.h"

/* If the problem asks for the earliest, a limit leaves the best plan so far. The caller frees the result. */
static inline Result *solve_by(const Tuning *tuning, const Problem *problem) {
    Problem tuned = *problem;
    tuned.tuning = tuning;
    g_autoptr(NormalForm) normal = normal_form_new(&tuned);
    Incumbent *incumbent = problem->earliest ? incumbent_new(&normal->problem) : NULL;
    normal->problem.incumbent = incumbent;
    Result *result = result_new();
    search_solve(&normal->problem, &result);
    incumbent_complete(incumbent, result);
    incumbent_free(incumbent);
    normal_form_restore(normal, result);
    result->earliest = problem->earliest && result->verdict == VERDICT_HOLDS && result->lower_bound == ABSENT;
    return result;
}

/* The definition, breadth first. Unknown if that takes more than the effort. The caller frees the result. */
static inline Result *solve_plainly(Problem problem, Effort most_effort) {
    const Tuning plain = tuning_without_rules();
    problem.most_effort = most_effort;
    return solve_by(&plain, &problem);
}
