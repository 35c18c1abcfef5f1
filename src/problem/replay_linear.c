/* The replay of counterexamples to LTL and --never. A network's table is walked on the plain product of its
 * components, with nothing hidden or reduced, and the formula is evaluated on the run itself. */
#include "logic/temporal/lasso_value.h"
#include "model/machine_evaluate.h"
#include "model/network/network.h"
#include "problem/replay.h"

#include <string.h>

static const char *const SATISFIES = "the counterexample satisfies the formula";

static bool holds_on(const Problem *problem, LassoWord word) {
    g_autofree bool *values = temporal_on_lasso(temporal_root(problem->temporal), &word);
    return values[0];
}

static bool step_has_atom(const void *context, const Temporal *atom, size_t position) {
    const Trace *trace = context;
    return machine_evaluate(trace->machine, atom->atom, trace->steps[position]);
}

static bool action_has_atom(const void *actions, const Temporal *atom, size_t position) {
    return network_fires(((const GPtrArray *)actions)->pdata[position], atom->event);
}

typedef struct Walk {
    const Network *network;
    const Table *table;
    GPtrArray *components;
    Lts *product;
    GString *cell;
} Walk;

static bool shows(const Walk *walk, uint32_t state, size_t row) {
    const GArray *columns = walk->network->columns;
    for (guint c = 0; c < columns->len; c++) {
        network_print_column(&g_array_index(columns, NetColumn, c), walk->components,
                             sequences_get(walk->product->states, state).at,
                             g_string_truncate(walk->cell, 0));
        if (strcmp(walk->cell->str, walk->table->cells[row * columns->len + c]) != 0) return false;
    }
    return true;
}

/* Moves `*state` by the event of row `from` to the state of row `to`. NULL if no edge does that. */
static const NetAction *follow(const Walk *walk, uint32_t *state, size_t from, size_t to) {
    const LtsRow row = lts_row(walk->product, *state);
    const Symbol name = g_quark_try_string(walk->table->events[from]);
    for (size_t e = 0; name && e < row.count; e++) {
        const NetAction *action = network_action(walk->network, row.at[e].action);
        if (action->name != name || !shows(walk, row.at[e].target, to)) continue;
        *state = row.at[e].target;
        return action;
    }
    return NULL;
}

/* Lists the NetActions of the trace's steps. False if it is no run. */
static bool list_actions(const Problem *problem, const Trace *trace, GPtrArray *actions) {
    const Network *network = network_of(problem->model);
    g_autoptr(GPtrArray) components = network_unfold(network, problem->budget);
    g_autoptr(Lts) product = lts_product(components, problem->budget);
    g_autoptr(GString) cell = g_string_new(NULL);
    const Walk walk = {network, trace->table, components, product, cell};
    uint32_t state = 0;
    while (state < product->initial->len && !shows(&walk, state, 0)) state++;
    if (state == product->initial->len) return false;
    for (size_t i = 0; i + (trace->loop == ABSENT) < trace->length; i++) {
        const NetAction *action =
            follow(&walk, &state, i, i + 1 < trace->length ? i + 1 : (size_t)trace->loop);
        if (!action) return false;
        g_ptr_array_add(actions, (void *)action);
    }
    return true;
}

static const char *check_fair_lasso(const Problem *problem, const GPtrArray *actions, size_t loop) {
    const Network *network = network_of(problem->model);
    g_autoptr(GPtrArray) visible = g_ptr_array_new();
    g_autofree bool *busy = g_new0(bool, network->sources->len);
    size_t stem = 0;
    for (guint i = 0; i < actions->len; i++) {
        const NetAction *action = actions->pdata[i];
        if (!action->visible) continue;
        g_ptr_array_add(visible, (void *)action);
        stem += i < loop;
        for (size_t p = 0; i >= loop && p < action->rule->part_count; p++)
            busy[network_process(network, action->rule->parts[p].process)->file] = true;
    }
    if (memchr(busy, false, network->sources->len)) return "the counterexample is not fair";
    return holds_on(problem, (LassoWord){visible->len, stem, action_has_atom, visible}) ? SATISFIES : NULL;
}

static const char *check_network_run(const Problem *problem, const Trace *trace) {
    g_autoptr(GPtrArray) actions = g_ptr_array_new();
    if (!list_actions(problem, trace, actions)) return "the counterexample is no run of the network";
    if (problem->question == QUESTION_LTL) return check_fair_lasso(problem, actions, (size_t)trace->loop);
    return actions->len > 0 && network_fires(actions->pdata[actions->len - 1], problem->event)
               ? NULL
               : "the counterexample does not end with the event";
}

void replay_linear(const Problem *problem, Result *result) {
    if (result->verdict != VERDICT_VIOLATED) return;
    const Trace *trace = result->traces->len == 1 ? result_trace(result, 0) : NULL;
    if (!trace || !trace->length || trace->loop >= (Time)trace->length ||
        (trace->loop == ABSENT) != (problem->question == QUESTION_NEVER)) {
        result->fault = "there is no counterexample of the right shape";
    } else if (trace->table) {
        /* The model's steps stop with the budget, and a verdict that was found in time must not become a
         * fault. */
        g_autoptr(Budget) unlimited = budget_new(0, 0);
        Problem unhurried = *problem;
        unhurried.budget = unlimited;
        result->fault = check_network_run(&unhurried, trace);
    } else if (holds_on(problem, (LassoWord){trace->length, (size_t)trace->loop, step_has_atom, trace})) {
        result->fault = SATISFIES;
    }
}
