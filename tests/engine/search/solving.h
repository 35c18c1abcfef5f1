/* The search engine with a choice of rules. */
#pragma once

#include "engine/hyper/prepared.h"
#include "engine/search/search.h"

/* The caller frees the result. */
static inline Result *solve_by(const SearchRules *rules, const Problem *problem) {
    Result *result = result_new();
    search_solve_by(rules, problem, result);
    result->earliest = problem->earliest;
    return result;
}
