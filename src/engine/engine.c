#include "engine/engine.h"

#include "engine/assume/assume.h"
#include "engine/core/normal_form.h"
#include "engine/core/portfolio.h"
#include "engine/core/ties.h"
#include "engine/ctl/ctl.h"
#include "engine/invariant/invariant.h"
#include "engine/ltl/ltl.h"
#include "engine/mapf/mapf.h"
#include "engine/product/product.h"
#include "engine/search/search.h"
#include "engine/unroll/unroll.h"
#include "model/fixed_run.h"
#include <string.h>

/* Traces that compare what they see must move together, so planning them apart gains nothing. */
static bool team_suits(const Problem *problem) {
    const Spec *spec = problem->spec;
    if (spec->body->support->count > tuning_of(problem)->most_traces_without_team) return true;
    if (!problem->machines) return false;
    const Coupling coupling = coupling_of(spec->body, ~fixed_frames(problem->machines, spec->binder_count));
    return coupling.by_place || (coupling.in_time && !coupling.by_value);
}

static bool unroll_suits(const Problem *problem) {
    const Grid *grid = problem->model->grid;
    return !grid || grid->cell_count <= tuning_of(problem)->most_unrolled_cells || search_refuses(problem);
}

static EngineRefusal auto_refuses;
static EngineSolver auto_solve;

static const Engine engines[] = {
    {"auto", "choose among the others", AUTO_NEVER, auto_refuses, auto_solve, NULL},
    {"team", "many robots that keep apart", AUTO_ALONE, team_refuses, team_solve, team_suits},
    {"search", "guided search of a finite model", AUTO_IN_TURNS, search_refuses, search_solve, NULL},
    {"z3", "unroll to the time bound and ask Z3", AUTO_IN_TURNS, unroll_refuses, unroll_solve, unroll_suits},
    {"prove", "bmc, kind and pdr side by side", AUTO_ALONE, prove_refuses, prove_solve, NULL},
    {"bmc", "a shortest counterexample to an invariant", AUTO_NEVER, prove_refuses, bmc_solve, NULL},
    {"kind", "k-induction", AUTO_NEVER, prove_refuses, kind_solve, NULL},
    {"pdr", "an inductive invariant from Z3's Spacer", AUTO_NEVER, prove_refuses, pdr_solve, NULL},
    {"ctl", "the same as label", AUTO_NEVER, ctl_refuses, label_solve, NULL},
    {"bdd", "CTL with binary decision diagrams", AUTO_NEVER, ctl_refuses, bdd_solve, NULL},
    {"label", "CTL by labelling each state", AUTO_ALONE, ctl_refuses, label_solve, NULL},
    {"product", "minimise and compose a network", AUTO_IN_TURNS, product_refuses, product_solve, NULL},
    {"assume", "circular assume-guarantee reasoning on a network", AUTO_IN_TURNS, assume_refuses,
     assume_solve, NULL},
    {"ltl", "LTL on a grid or a graph", AUTO_ALONE, ltl_refuses, ltl_solve, NULL},
};

const Engine *engine_list(size_t *count) {
    *count = G_N_ELEMENTS(engines);
    return engines;
}

const Engine *engine_named(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++)
        if (strcmp(engines[i].name, name) == 0) return &engines[i];
    return NULL;
}

static size_t candidates(const Problem *problem, const Engine **found) {
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        const Engine *engine = &engines[i];
        if (engine->part == AUTO_NEVER || engine->refuses(problem)) continue;
        if (!engine->suits || engine->suits(problem)) found[count++] = engine;
    }
    return count;
}

static const char *auto_refuses(const Problem *problem) {
    const Engine *found[G_N_ELEMENTS(engines)];
    if (candidates(problem, found)) return NULL;
    return problem->temporal ? "CTL and LTL need a finite model: a grid, a graph or a network"
                             : "no engine decides this property on this kind of model";
}

/* An engine's part in the portfolio of `auto`. All share the problem, the work and the result. */
typedef struct EngineTurns {
    const Engine *engine;
    const Problem *problem;
    Work *work;
    Result *result;
} EngineTurns;

/* One attempt from the start, whose result replaces the last. */
static TurnEnd take_turn(void *context, Nanoseconds allowance) {
    const EngineTurns *turns = context;
    if (turns->engine->part != AUTO_IN_TURNS) allowance = UNLIMITED;
    Problem problem = *turns->problem;
    problem.most_effort = work_effort_within(turns->work, allowance);
    g_autoptr(Result) attempt = result_new();
    turns->engine->solve(&problem, &attempt);
    work_spend(turns->work, attempt->effort * MICROSECOND);
    Result *result = turns->result;
    result_swap(result, attempt);
    result->engine = turns->engine->name;
    result->effort = turns->work->spent / MICROSECOND;
    if (result->verdict != VERDICT_UNKNOWN || result->fault) return TURN_SETTLED;
    return allowance == UNLIMITED || result->reason ? TURN_RETIRED : TURN_PAUSED;
}

static void take_turns(const Problem *problem, const Engine **rivals, size_t count, Result *result) {
    Work work = work_of(problem);
    EngineTurns turns[G_N_ELEMENTS(engines)];
    Contender contenders[G_N_ELEMENTS(engines)];
    uint64_t share = work.tuning->share_of_first_engine;
    for (size_t i = 0; i < count; i++) {
        turns[i] = (EngineTurns){rivals[i], problem, &work, result};
        contenders[i] = (Contender){.take_turn = take_turn, .context = &turns[i], .share = share};
        if (rivals[i]->part == AUTO_IN_TURNS) share = 1;
    }
    portfolio_run(&work, contenders, count,
                  (Rounds){work.tuning->auto_first_turn, work.tuning->auto_turn_growth_percent});
}

static void auto_solve(const Problem *problem, Result *const *results) {
    const Engine *rivals[G_N_ELEMENTS(engines)];
    const size_t count = candidates(problem, rivals);
    if (count != 1) {
        take_turns(problem, rivals, count, results[0]);
        return;
    }
    rivals[0]->solve(problem, results);
    for (size_t i = 0; i < problem_property_count(problem); i++)
        if (!results[i]->engine) results[i]->engine = rivals[0]->name;
}

Result *engine_ask(const Problem *problem) {
    Problem side = *problem;
    side.ranking = RANKING_NONE;
    g_autoptr(NormalForm) normal = normal_form_new(&side);
    Result *result = result_new();
    budget_hush(problem->budget, true);
    auto_solve(&normal->problem, &result);
    budget_hush(problem->budget, false);
    normal_form_restore(normal, result);
    return result;
}
