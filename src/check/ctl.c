/* Evaluates a CTL formula as it was written, and holds the verdict, the states and the path against that.
 * Each temporal operator is the least or the greatest fixed point of its expansion law, found by chaotic
 * iteration.
 */
#include "check/allowance.h"
#include "check/questions.h"
#include "model/edges.h"
#include "model/joint_step.h"
#include <string.h>

enum { EDGE_NANOSECONDS = 1 };

typedef struct Evaluation {
    const Machine *machine;
    Allowance allowance;
    uint8_t *reachable;
    State *states; /* the reachable ones. What a truth table says of others means nothing */
    size_t state_count;
    Edges successors, predecessors;
    GPtrArray *tables; /* by the id of a subformula: a byte for each state, or NULL */
} Evaluation;

static void explore(Evaluation *all) {
    const Machine *machine = all->machine;
    const Edges *edges = &all->successors;
    for (size_t i = 0; i < machine->initial_count; i++) {
        if (!all->reachable[machine->initial[i]]) all->states[all->state_count++] = machine->initial[i];
        all->reachable[machine->initial[i]] = true;
    }
    for (size_t i = 0; i < all->state_count; i++)
        for (uint32_t k = edges->first[all->states[i]]; k < edges->first[all->states[i] + 1]; k++) {
            if (!all->reachable[edges->neighbours[k]]) all->states[all->state_count++] = edges->neighbours[k];
            all->reachable[edges->neighbours[k]] = true;
        }
}

/* Whether all, or some, of the state's successors are in the table. */
static bool next_in(Evaluation *all, Paths paths, const uint8_t *table, State state) {
    const Edges *edges = &all->successors;
    const bool decisive = paths == PATHS_SOME;
    uint32_t at = edges->first[state];
    while (at < edges->first[state + 1] && table[edges->neighbours[at]] != decisive) at++;
    all->allowance.nanoseconds -= (int64_t)(at - edges->first[state]) * EDGE_NANOSECONDS;
    return at < edges->first[state + 1] ? decisive : !decisive;
}

typedef enum Outcome { FAILS, HOLDS, OPEN } Outcome;

/* What a state settles of a path formula that was open before it. */
static Outcome settled_by(TemporalOp op, bool left, bool right) {
    switch (op) {
    case TEMPORAL_EVENTUALLY: return left ? HOLDS : OPEN;
    case TEMPORAL_ALWAYS: return left ? OPEN : FAILS;
    case TEMPORAL_RELEASE: return !right ? FAILS : left ? HOLDS : OPEN;
    default: return right ? HOLDS : left ? OPEN : FAILS;
    }
}

/* Whether a path on which it stays open for ever satisfies it. */
static bool may_stay_open(TemporalOp op) { return op != TEMPORAL_EVENTUALLY && op != TEMPORAL_UNTIL; }

static void iterate(Evaluation *all, const Temporal *formula, const uint8_t *left, const uint8_t *right,
                    uint8_t *table) {
    if (!all->predecessors.first) all->predecessors = edges_reversed(&all->successors);
    const Edges *back = &all->predecessors;
    const bool first_guess = may_stay_open(formula->op);
    memset(table, first_guess, back->state_count);
    g_autofree State *pending = g_memdup2(all->states, all->state_count * sizeof(State));
    g_autofree uint8_t *may_return = g_malloc0(back->state_count); /* it is neither pending nor changed */
    for (size_t count = all->state_count; count && !allowance_spent(&all->allowance);) {
        const State state = pending[--count];
        const Outcome now = settled_by(formula->op, left[state], right[state]);
        table[state] = now == OPEN ? next_in(all, formula->paths, table, state) : now == HOLDS;
        may_return[state] = table[state] == first_guess && now == OPEN;
        if (table[state] == first_guess) continue;
        for (uint32_t k = back->first[state]; k < back->first[state + 1]; k++) {
            if (may_return[back->neighbours[k]]) pending[count++] = back->neighbours[k];
            may_return[back->neighbours[k]] = false;
        }
    }
}

static bool value_at(Evaluation *all, const Temporal *formula, const uint8_t *left, const uint8_t *right,
                     State state) {
    switch (formula->op) {
    case TEMPORAL_ATOM:
        return machine_evaluate(all->machine, formula->atom, (Step){.state = state, .to = state});
    case TEMPORAL_NOT: return !left[state];
    case TEMPORAL_AND: return left[state] && right[state];
    case TEMPORAL_OR: return left[state] || right[state];
    case TEMPORAL_IMPLIES: return !left[state] || right[state];
    case TEMPORAL_IFF: return left[state] == right[state];
    default: return next_in(all, formula->paths, left, state);
    }
}

static const uint8_t *table_of(Evaluation *all, const Temporal *formula) {
    if (all->tables->pdata[formula->id]) return all->tables->pdata[formula->id];
    const uint8_t *left = formula->left ? table_of(all, formula->left) : NULL;
    const uint8_t *right = formula->right ? table_of(all, formula->right) : left;
    uint8_t *table = all->tables->pdata[formula->id] = g_malloc0(all->machine->state_count);
    if (!allowance_take(&all->allowance, all->state_count * EDGE_NANOSECONDS)) return table;
    if (formula->paths != PATHS_NONE && formula->op != TEMPORAL_NEXT)
        iterate(all, formula, left, right, table);
    else
        for (size_t i = 0; i < all->state_count; i++)
            table[all->states[i]] = value_at(all, formula, left, right, all->states[i]);
    return table;
}

static Outcome along(Evaluation *all, const Temporal *formula, const Trace *trace) {
    const uint8_t *left = table_of(all, formula->left);
    const uint8_t *right = formula->right ? table_of(all, formula->right) : left;
    if (formula->op == TEMPORAL_NEXT) return left[trace->steps[0].to] ? HOLDS : FAILS;
    for (const Step *step = trace->steps; step < trace->steps + trace->length; step++) {
        const Outcome outcome = settled_by(formula->op, left[step->state], right[step->state]);
        if (outcome != OPEN) return outcome;
    }
    if (trace->loop == ABSENT) return OPEN;
    return may_stay_open(formula->op) ? HOLDS : FAILS;
}

/* One path can show only that some path has a property, or that not all have. */
static bool shows(Evaluation *all, const Temporal *formula, bool holds, const Trace *trace) {
    if (table_of(all, formula)[trace->steps[0].state] != holds) return false;
    for (; formula->op == TEMPORAL_NOT; formula = formula->left) holds = !holds;
    return formula->paths != (holds ? PATHS_SOME : PATHS_ALL) ||
           along(all, formula, trace) == (holds ? HOLDS : FAILS);
}

/* They are listed in the order of the states. On a grid it is their cells, each once, and without crashes. */
static bool lists_states(const Evaluation *all, const uint8_t *table, const Result *result) {
    const Machine *machine = all->machine;
    const size_t places = machine->grid ? machine->grid->cell_count : machine->state_count;
    g_autofree uint8_t *is_listed = g_malloc0(places);
    for (const State *state = all->states; state < all->states + all->state_count; state++)
        if (table[*state] && !(machine->grid && machine_value(machine, VAR_CRASHED, (Step){.state = *state})))
            is_listed[machine->grid ? machine_pos(machine, *state) : *state] = true;
    size_t count = 0;
    for (State place = 0; place < places; place++)
        if (is_listed[place] &&
            (count == result->satisfying_count ||
             result->satisfying[count++] != (machine->grid ? place : machine_pos(machine, place))))
            return false;
    return count == result->satisfying_count;
}

static const char *compare(Evaluation *all, const Temporal *formula, Result *result) {
    const uint8_t *table = table_of(all, formula);
    if (allowance_spent(&all->allowance)) return NULL;
    result->checked = CHECKED_ANSWER;
    bool holds = true;
    for (size_t i = 0; i < all->machine->initial_count; i++) holds &= table[all->machine->initial[i]];
    if (holds != (result->verdict == VERDICT_HOLDS)) return "evaluating the formula gives the other verdict";
    if (result->traces->len && !shows(all, formula, holds, result_trace(result, 0)))
        return "the path does not show the verdict";
    return !result->satisfying || lists_states(all, table, result) ? NULL
                                                                   : "other states satisfy the formula";
}

const char *ctl_fault(const Problem *problem, Result *result) {
    const Machine *machine = problem->machines[0];
    g_autofree uint8_t *reachable = g_malloc0(machine->state_count);
    g_autofree State *states = g_new(State, machine->state_count);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(tables, (gint)temporal_size(problem->temporal));
    Evaluation all = {.machine = machine,
                      .allowance = allowance_for_proof(problem, result),
                      .reachable = reachable,
                      .states = states,
                      .successors = edges_of(machine, NULL),
                      .tables = tables};
    explore(&all);
    result->checked = result->traces->len ? CHECKED_RUNS : CHECKED_NOTHING;
    const char *fault = compare(&all, temporal_root(problem->temporal), result);
    edges_clear(&all.successors);
    edges_clear(&all.predecessors);
    return fault;
}
