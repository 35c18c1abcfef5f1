/* The states that have a successor are collected by model-based projection: each step that Z3 finds from a
 * state not yet covered is widened to a condition on that state alone. */
#include "engine/smt/stuck.h"

#include "engine/smt/query.h"

enum {
    MOST_EFFORT = 4000000,
    STEP_EFFORT = 50000, /* it only gives a warning */
    MOST_CASES = 500,
    MOST_NONLINEAR_CASES = 32 /* projection may give single points there */
};

/* The constants that a step chooses: the inputs and the next state. */
static GPtrArray *chosen_constants(Timeline *timeline) {
    GPtrArray *chosen = g_ptr_array_new();
    for (VariableId id = 0; id < timeline->system->variable_count; id++) {
        Z3_ast constant = timeline_step(timeline, !system_variable(timeline->system, id)->is_input)[id];
        g_ptr_array_add(chosen, Z3_to_app(timeline->smt->z3, constant));
    }
    return chosen;
}

static const Expr *states_with_successors(Timeline *timeline, ExprPool *pool) {
    Z3_context z3 = timeline->smt->z3;
    g_autoptr(Query) query = query_new(timeline);
    g_autoptr(GPtrArray) chosen = chosen_constants(timeline), cases = g_ptr_array_new();
    Z3_ast step = timeline_at(timeline, timeline->system->step, 0);
    query_assert_term(query, step);
    while (cases->len < (timeline->nonlinear ? MOST_NONLINEAR_CASES : MOST_CASES)) {
        const Z3_lbool answer = query_check(query, NULL, 0);
        if (answer != Z3_L_TRUE) return answer == Z3_L_FALSE ? expr_join(pool, EXPR_OR, cases) : NULL;
        g_autoptr(GPtrArray) completed =
            query_cells(query, 2); /* projection needs a value for every constant */
        Z3_ast projected =
            completed ? Z3_qe_model_project(z3, query->model, chosen->len, (Z3_app *)chosen->pdata, step)
                      : NULL;
        const Expr *covered = projected ? timeline_back(timeline, pool, projected, 0) : NULL;
        if (!covered) return NULL;
        g_ptr_array_add(cases, (void *)covered);
        query_assert(query, expr_not(pool, covered), 0);
    }
    return NULL;
}

const Expr *system_stuck(const System *system, ExprPool *pool, Budget *budget) {
    g_autoptr(Timeline) timeline = timeline_new(system, budget);
    timeline_allow(timeline, MOST_EFFORT);
    const Expr *moving = states_with_successors(timeline, pool);
    if (!moving) return NULL;
    g_autoptr(Query) query = query_new(timeline);
    query_assert(query, system->legal_state, 0);
    if (query_refute(query, moving, 0) == Z3_L_FALSE) return expr_bool(pool, false);
    return expr_binary(pool, EXPR_AND, expr_reframe(pool, system->legal_state, &(Frame){0}),
                       expr_not(pool, moving));
}

ModelStart system_start(const System *system, Budget *budget) {
    g_autoptr(Timeline) timeline = timeline_new(system, budget);
    timeline_allow(timeline, MOST_EFFORT);
    g_autoptr(Query) query = query_new(timeline);
    query_assert(query, system->initial, 0);
    query_assert(query, system->legal_input, 0);
    if (query_check(query, NULL, 0) == Z3_L_FALSE) return START_MISSING;
    timeline_allow(timeline, STEP_EFFORT);
    query_assert(query, system->step, 0);
    return query_check(query, NULL, 0) == Z3_L_FALSE ? START_STUCK : START_MOVES;
}
