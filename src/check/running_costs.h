/* The objectives along the beginnings of plans, one step at a time, for the search that tries to beat a plan.
 * No objective falls as a plan grows, so a beginning that is too dear has no ending that is not. */
#pragma once

#include "check/progression.h"
#include "expr/evaluate.h"

/* The plans that count: those with a lower score, and a second objective that is not above the ceiling. */
typedef struct ScoreLimit {
    Score below;
    Cost ceiling;
} ScoreLimit;

/* What the objectives remember of a beginning. Equal numbers at one step have equal futures. */
typedef uint32_t CostState;
enum { FIRST_COST_STATE = 0, TOO_DEAR = UINT32_MAX };

typedef struct RunningCosts RunningCosts;

/* It lives as long as the arena. */
RunningCosts *running_costs_new(Arena *arena, const Spec *spec, const ScoreLimit *limit,
                                Progression *progression, Allowance *allowance);
Reads running_costs_reads(const RunningCosts *costs);
/* After the step at `time`; TOO_DEAR if a plan that ended there would not count. */
CostState running_costs_step(RunningCosts *costs, CostState state, Time time, VariableReader *read,
                             const void *context);
/* Of two at one step: whatever follows, no objective is greater after the first. */
bool running_costs_dominate(const RunningCosts *costs, CostState first, CostState second);
