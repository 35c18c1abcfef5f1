/* The search engine walks the traces forward with what is left of the formula; docs/search.md explains it.
 * With every rule off it is the definition, breadth first. Tests hold each rule against that. */
#pragma once

#include "problem/result.h"

typedef struct SearchRules {
    bool splitting;           /* solve parts that share no trace one by one */
    bool looking_ahead;       /* settle a case as soon as the next states decide it */
    bool dominance;           /* skip what is no better than something already seen */
    bool distances;           /* go best first, by lower bounds from distance maps */
    bool bit_rows;            /* keep the states of an inner trace as bits */
    bool formations;          /* flood a grid with traces that keep their offsets */
    bool side_searches;       /* take turns with searches that can only find, or only refute */
    Time long_countdown;      /* a relaxed formula keeps no countdown above this */
    size_t head_start;        /* expansions for each step of the bound, before side searches begin */
    Effort first_plan_effort; /* so much goes to the earliest plan alone, before any plan will do */
} SearchRules;

/* All of them, as `search_solve` uses them. */
extern const SearchRules SEARCH_RULES;

void search_solve_by(const SearchRules *rules, const Problem *problem, Result *result);
