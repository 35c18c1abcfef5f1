/* A letter of the tableau is an action, and an atom is an event's Symbol or a component's scope. */
#include "engine/product/events.h"

enum { FIRST_SCOPE = 1 << 30 };

static bool has_atom(const void *context, uint32_t letter, uint32_t atom) {
    const Network *network = ((const EventLogic *)context)->network;
    const NetAction *action = network_action(network, letter);
    return atom < FIRST_SCOPE ? network_fires(action, atom)
                              : network_involves(network, action, atom - FIRST_SCOPE);
}

/* The files that have no part in the action. */
static uint32_t idle_files(const void *context, uint32_t letter) {
    const EventLogic *logic = context;
    const NetRule *rule = network_action(logic->network, letter)->rule;
    const guint files = logic->network->sources->len;
    g_autofree bool *busy = g_new0(bool, files);
    g_autofree uint32_t *idle = g_new(uint32_t, files);
    for (size_t i = 0; i < rule->part_count; i++)
        busy[network_process(logic->network, rule->parts[i].process)->file] = true;
    uint32_t count = 0;
    for (guint file = 0; file < files; file++)
        if (!busy[file]) idle[count++] = TABLEAU_OWN_DUTIES + file;
    return sets_of(logic->sets, idle, count);
}

EventLogic *events_new(const Network *network, Budget *budget) {
    EventLogic *logic = g_new(EventLogic, 1);
    *logic = (EventLogic){network, budget, .sets = sets_new()};
    nnf_pool_init(&logic->pool);
    logic->tableau =
        tableau_new(&logic->pool, logic->sets, (TableauLetters){has_atom, idle_files, logic}, budget);
    return logic;
}

void events_free(EventLogic *logic) {
    tableau_free(logic->tableau);
    sets_free(logic->sets);
    interner_clear(&logic->pool);
    g_free(logic);
}

Nnf events_scope(EventLogic *logic, uint32_t component) {
    return nnf_atom(&logic->pool, FIRST_SCOPE + component);
}

static uint32_t number_atom(G_GNUC_UNUSED void *context, const Temporal *atom) { return atom->event; }

Nnf events_translate(EventLogic *logic, const Temporal *formula, Nnf scope) {
    return nnf_translate(&(NnfTranslation){&logic->pool, number_atom, NULL, scope}, formula);
}

void events_mark(const Network *network, const Temporal *formula, bool *marks) {
    if (formula->left) events_mark(network, formula->left, marks);
    if (formula->right) events_mark(network, formula->right, marks);
    for (guint a = 0; formula->op == TEMPORAL_EVENT && a < network->actions->len; a++)
        marks[a] |= network_fires(network_action(network, a), formula->event);
}

typedef struct RunSearch {
    EventLogic *logic;
    Lts *lts;
} RunSearch;

static void list_arcs(void *context, LassoNode node, GArray *out) {
    const RunSearch *search = context;
    const LtsRow row = lts_row(search->lts, node.state);
    const TableauMove idle = {node.phase, LASSO_IDLE};
    TableauMoves moves = {0};
    for (size_t e = 0; e < row.count; e++) {
        const uint32_t action = row.at[e].action;
        if (e == 0 || action != row.at[e - 1].action)
            moves = network_action(search->logic->network, action)->visible
                        ? tableau_moves(search->logic->tableau, node.phase, action)
                        : (TableauMoves){&idle, 1};
        tableau_add_arcs(moves, row.at[e].target, action, out);
    }
}

Schedule *events_find_run(EventLogic *logic, Lts *lts, uint32_t formula, uint32_t polish) {
    g_autoptr(GArray) initial = g_array_new(false, false, sizeof(LassoNode));
    for (guint i = 0; i < lts->initial->len; i++) {
        const LassoNode node = {g_array_index(lts->initial, uint32_t, i),
                                tableau_phase_of(logic->tableau, formula)};
        g_array_append_val(initial, node);
    }
    RunSearch search = {logic, lts};
    const Lasso lasso =
        lasso_find(&(LassoGraph){initial, list_arcs, &search, logic->sets, .polish = polish}, logic->budget);
    logic->visited += lasso.nodes;
    g_autoptr(GArray) steps = lasso.steps;
    if (!steps) return NULL;
    Schedule *run = schedule_new();
    for (guint i = 0; i < steps->len; i++) {
        if (i == lasso.loop) run->loop = schedule_length(run);
        schedule_add(run, g_array_index(steps, LassoStep, i).label);
    }
    schedule_tighten(run);
    return run;
}
