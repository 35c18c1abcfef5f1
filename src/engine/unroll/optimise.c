#include "engine/unroll/optimise.h"

#include "base/bisection.h"
#include "problem/incumbent.h"

typedef struct Optimiser {
    const Problem *problem;
    Backend *backend;
    size_t count; /* of objectives */
    Time earliest;
    CostLimit wanted; /* of a plan with a later deadline than the best */
    Result *best;     /* or NULL */
} Optimiser;

Result *unroll_offer(const Problem *problem, Backend *backend, const BoundedAnswer *answer) {
    Result *plan = result_new();
    plan->verdict = VERDICT_HOLDS;
    plan->done = answer->done;
    plan->cost_count = problem->spec->objective_count;
    memcpy(plan->costs, answer->costs, sizeof plan->costs);
    backend_show_all(backend, problem, answer->witness, ROLE_WITNESS, plan->done, plan);
    if (plan->costs[1] <= incumbent_ceiling(problem)) incumbent_offer(problem, plan);
    return plan;
}

static void keep(Optimiser *optimiser, const BoundedAnswer *answer) {
    Result *plan = unroll_offer(optimiser->problem, optimiser->backend, answer);
    plan->is_also_earliest = plan->done == optimiser->earliest;
    result_free(optimiser->best);
    optimiser->best = plan;
    memcpy(optimiser->wanted.most, plan->costs, sizeof plan->costs);
    optimiser->wanted.most[optimiser->count - 1]--;
}

static BoundedAnswer ask(const Optimiser *optimiser, BodyHorizon horizon, const CostLimit *limit) {
    const BoundedQuery query = {.spec = optimiser->problem->spec, .horizon = horizon, .limit = limit};
    return optimiser->backend->decide(optimiser->backend, &query);
}

static Outcome seek(Optimiser *optimiser, Time deadline, CostLimit limit) {
    const BoundedAnswer answer = ask(optimiser, (BodyHorizon){deadline, deadline}, &limit);
    if (answer.outcome == OUTCOME_FOUND) keep(optimiser, &answer);
    return answer.outcome;
}

/* At the deadline of the best plan, whose objectives before that one are the least. False if undecided. */
static bool lower_objective(Optimiser *optimiser, size_t index) {
    for (Bisection value = bisection_from_above(0, optimiser->best->costs[index], 1);
         bisection_is_open(&value);) {
        CostLimit limit = {.ceiling = optimiser->wanted.ceiling};
        for (size_t i = 0; i < optimiser->count; i++)
            limit.most[i] = i < index ? optimiser->best->costs[i] : NO_COST_LIMIT;
        limit.most[index] = bisection_probe(&value);
        const Outcome outcome = seek(optimiser, optimiser->best->done, limit);
        if (outcome == OUTCOME_UNDECIDED) return false;
        if (outcome == OUTCOME_FOUND)
            bisection_holds_at(&value, optimiser->best->costs[index]);
        else
            bisection_fails_at(&value, limit.most[index]);
    }
    return true;
}

static Outcome improve_at(Optimiser *optimiser, Time deadline) {
    const Outcome outcome = seek(optimiser, deadline, optimiser->wanted);
    for (size_t i = 0; outcome == OUTCOME_FOUND && i < optimiser->count; i++)
        if (!lower_objective(optimiser, i)) return OUTCOME_UNDECIDED;
    return outcome;
}

/* A plan that beats the incumbent is done at this deadline or later, and pays that for each `done`. */
static void raise_bound(const Optimiser *optimiser, Time deadline) {
    Score later = {0}, best;
    for (size_t i = 0; i < optimiser->count; i++) {
        const Objective *objective = &optimiser->problem->spec->objectives[i];
        for (size_t k = 0; k < objective->term_count; k++)
            later.of[i] += objective->terms[k].kind == TERM_DONE ? deadline : 0;
    }
    later.of[optimiser->count] = deadline;
    const bool is_beaten = incumbent_score(optimiser->problem, &best) && score_compare(&best, &later) < 0;
    incumbent_raise_score(optimiser->problem, is_beaten ? &best : &later);
}

/* The plan with the least score under the incumbent's ceiling. It must match a plan of an earlier turn. */
static Outcome find_optimum(Optimiser *optimiser) {
    const Problem *problem = optimiser->problem;
    const Time bound = problem->spec->body->bound;
    Score known = {{NO_COST_LIMIT}};
    incumbent_score(problem, &known);
    optimiser->wanted.ceiling = incumbent_ceiling(problem);
    memcpy(optimiser->wanted.most, known.of, sizeof optimiser->wanted.most);
    g_clear_pointer(&optimiser->best, result_free);
    for (Time deadline = optimiser->earliest, misses = 0; deadline <= bound; deadline++) {
        raise_bound(optimiser, deadline);
        const Outcome outcome = improve_at(optimiser, deadline);
        if (outcome == OUTCOME_UNDECIDED) return outcome;
        misses = outcome == OUTCOME_FOUND ? 0 : misses + 1;
        const bool is_power_of_two = misses && !(misses & (misses - 1));
        if (is_power_of_two && deadline < bound &&
            ask(optimiser, (BodyHorizon){bound, deadline}, &optimiser->wanted).outcome == OUTCOME_NONE_EXISTS)
            break;
    }
    return optimiser->best ? OUTCOME_FOUND : OUTCOME_NONE_EXISTS;
}

void unroll_optimise(const Problem *problem, Backend *backend, Time earliest, Result *result) {
    Optimiser optimiser = {problem, backend, problem->spec->objective_count, .earliest = earliest};
    Outcome outcome;
    while ((outcome = find_optimum(&optimiser)) == OUTCOME_FOUND && problem->ranking == RANKING_PARETO)
        incumbent_add_to_front(problem, optimiser.best);
    if (outcome == OUTCOME_FOUND) result_copy_answer(result, optimiser.best, problem->spec->binder_count);
    if (outcome == OUTCOME_NONE_EXISTS) result->verdict = VERDICT_VIOLATED;
    result_free(optimiser.best);
}
