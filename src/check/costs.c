#include "check/costs.h"

TraceWord *plan_word(const Problem *problem, const Result *plan) {
    return trace_word_of(problem, plan, (const Trace *const *)plan->traces->pdata,
                         problem_leading_count(problem), IN_STEP);
}

Cost word_total(const TraceWord *word, const Expr *expr, Time first, Time end) {
    Cost total = 0;
    for (Time step = first; step < end; step++) total += trace_word_value(word, expr, step);
    return total;
}

static Time settling_step(const TraceWord *word, const Expr *state, Time done) {
    Time step = done + 1;
    while (step > 0 && trace_word_value(word, state, step - 1)) step--;
    return step;
}

static Cost term_value(const TraceWord *word, const ObjectiveTerm *term, Time done) {
    if (term->kind == TERM_TOTAL) return word_total(word, term->expr, 0, done);
    if (term->kind == TERM_SETTLED) return settling_step(word, term->expr, done);
    const Time finish = term->kind == TERM_FINISH ? formula_done(term->formula, &word->word, 0) : NEVER;
    return MIN(finish, done);
}

bool plan_costs(const Problem *problem, const Result *plan, Cost *costs) {
    g_autoptr(TraceWord) word = plan_word(problem, plan);
    for (size_t i = 0; i < problem->spec->objective_count; i++) {
        const Objective *objective = &problem->spec->objectives[i];
        costs[i] = 0;
        for (size_t k = 0; k < objective->term_count; k++)
            costs[i] += term_value(word, &objective->terms[k], plan->done);
    }
    return !trace_word_is_void(word);
}

bool plan_costs_no_more(const Problem *problem, const Result *plan) {
    Cost costs[LIMIT_OBJECTIVES] = {0};
    bool is_no_more = plan_costs(problem, plan, costs);
    for (size_t i = 0; i < plan->cost_count; i++) is_no_more &= costs[i] <= plan->costs[i];
    return is_no_more;
}
