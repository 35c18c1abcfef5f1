#include "model/graph.h"

#include "base/limits.h"
#include <string.h>

/* One value of one state. A proposition that is false has none, so a graph may have any number of them. */
typedef struct Fact {
    State state;
    uint32_t column;
    Value value;
} Fact;

typedef struct Column {
    const char *name;
    SortKind sort;
    size_t fact_count;
} Column;

typedef struct GraphState {
    Symbol name;
    State source; /* itself, or where the edge starts that it lies on */
    bool initial;
} GraphState;

enum { FIRST_COLUMN = VAR_PASSAGE + 1 };

struct Graph {
    Model model;
    Machine machine;
    Arena *arena;
    Signature *signature;
    GArray *states, *columns, *facts, *steps, *initial, *positions;
    GPtrArray *names, *sources;
    GHashTable *state_numbers, *column_numbers; /* by name, plus one */
    size_t transit_count;
    uint32_t *first_fact, *first_step; /* of each state, once `facts` and `steps` are sorted */
};

static GArray *array_of(size_t size) { return g_array_new(false, false, (guint)size); }

Graph *graph_new(void) {
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){.arena = arena_new(),
                     .signature = signature_new(),
                     .states = array_of(sizeof(GraphState)),
                     .columns = array_of(sizeof(Column)),
                     .facts = array_of(sizeof(Fact)),
                     .steps = array_of(sizeof(Step)),
                     .initial = array_of(sizeof(State)),
                     .positions = array_of(sizeof(GraphPosition)),
                     .names = g_ptr_array_new(),
                     .state_numbers = g_hash_table_new(g_str_hash, g_str_equal),
                     .column_numbers = g_hash_table_new(g_str_hash, g_str_equal)};
    return graph;
}

void graph_free(Graph *graph) {
    if (!graph) return;
    GArray *arrays[] = {graph->states, graph->columns, graph->facts,
                        graph->steps,  graph->initial, graph->positions};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
    g_ptr_array_unref(graph->names);
    if (graph->sources) g_ptr_array_unref(graph->sources);
    g_hash_table_unref(graph->state_numbers);
    g_hash_table_unref(graph->column_numbers);
    signature_free(graph->signature);
    arena_free(graph->arena);
    g_free(graph);
}

static GraphState *state_at(const Graph *graph, State state) {
    return &g_array_index(graph->states, GraphState, state);
}

static void append_state(Graph *graph, Symbol name, State source) {
    g_array_append_vals(graph->states, &(GraphState){.name = name, .source = source}, 1);
}

bool graph_add_state(Graph *graph, const char *name) {
    char *copy = arena_text(graph->arena, name, strlen(name));
    if (!g_hash_table_insert(graph->state_numbers, copy, GUINT_TO_POINTER(graph->states->len + 1)))
        return false;
    g_ptr_array_add(graph->names, copy);
    append_state(graph, g_quark_from_string(name), graph->states->len);
    return true;
}

bool graph_find_state(const Graph *graph, const char *name, State *state) {
    const guint found = GPOINTER_TO_UINT(g_hash_table_lookup(graph->state_numbers, name));
    *state = found - 1;
    return found;
}

const char *const *graph_state_names(const Graph *graph, size_t *count) {
    *count = graph->names->len;
    return (const char *const *)graph->names->pdata;
}

bool graph_set_value(Graph *graph, State state, const char *name, SortKind sort, Value value,
                     SortKind *known) {
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(graph->column_numbers, name));
    if (!found) {
        char *copy = arena_text(graph->arena, name, strlen(name));
        g_array_append_vals(graph->columns, &(Column){.name = copy, .sort = sort}, 1);
        g_hash_table_insert(graph->column_numbers, copy, GUINT_TO_POINTER(found = graph->columns->len));
    }
    Column *column = &g_array_index(graph->columns, Column, found - 1);
    *known = column->sort;
    if (column->sort != sort) return false;
    column->fact_count++;
    if (sort != SORT_BOOL || value) g_array_append_vals(graph->facts, &(Fact){state, found - 1, value}, 1);
    return true;
}

const char *graph_find_missing_value(const Graph *graph, State *state) {
    for (uint32_t i = 0; i < graph->columns->len; i++) {
        const Column *column = &g_array_index(graph->columns, Column, i);
        if (column->sort == SORT_BOOL || column->fact_count == graph->names->len) continue;
        g_autofree bool *has = g_new0(bool, graph->names->len);
        for (size_t k = 0; k < graph->facts->len; k++) {
            const Fact *fact = &g_array_index(graph->facts, Fact, k);
            has[fact->state] |= fact->column == i;
        }
        for (*state = 0; has[*state];) ++*state;
        return column->name;
    }
    return NULL;
}

void graph_set_initial(Graph *graph, State state) {
    if (!state_at(graph, state)->initial) g_array_append_val(graph->initial, state);
    state_at(graph, state)->initial = true;
}

void graph_set_position(Graph *graph, State state, GraphPosition position) {
    if (state == graph->positions->len) g_array_append_val(graph->positions, position);
}

static void add_step(Graph *graph, State from, Symbol action, State to) {
    g_array_append_vals(graph->steps, &(Step){from, action, to}, 1);
}

/* "a->b:1", or "a->b:1#7" with the state's number, where two edges join the same states. */
static Symbol transit_name(Graph *graph, const GraphEdge *edge, size_t elapsed) {
    g_autoptr(GString) name = g_string_new(NULL);
    g_string_printf(name, "%.100s->%.100s:%zu", (const char *)graph->names->pdata[edge->from],
                    (const char *)graph->names->pdata[edge->to], elapsed);
    g_autofree char *valid = g_utf8_make_valid(name->str, -1);
    g_string_assign(name, valid);
    while (g_hash_table_contains(graph->state_numbers, name->str))
        g_string_append_printf(name, "#%u", graph->states->len);
    g_hash_table_insert(graph->state_numbers, arena_text(graph->arena, name->str, name->len), NULL);
    return g_quark_from_string(name->str);
}

static State add_transit(Graph *graph, const GraphEdge *edge, size_t elapsed) {
    const State state = graph->states->len;
    append_state(graph, transit_name(graph, edge, elapsed), edge->from);
    if (graph->positions->len == state) {
        const GraphPosition *at = (const GraphPosition *)graph->positions->data, from = at[edge->from],
                            to = at[edge->to];
        const double part = (double)elapsed / (double)edge->duration;
        graph_set_position(graph, state,
                           (GraphPosition){from.x + part * (to.x - from.x), from.y + part * (to.y - from.y)});
    }
    if (edge->may_wait) add_step(graph, state, g_quark_from_string("stay"), state);
    return state;
}

bool graph_add_edge(Graph *graph, GraphEdge edge) {
    graph->transit_count += edge.duration - 1;
    if (graph->transit_count > LIMIT_NODES) return false;
    const Symbol action = edge.action ? g_quark_from_string(edge.action) : state_at(graph, edge.to)->name;
    State from = edge.from;
    for (size_t elapsed = 1; elapsed < edge.duration; elapsed++) {
        const State transit = add_transit(graph, &edge, elapsed);
        add_step(graph, from, action, transit);
        from = transit;
    }
    add_step(graph, from, action, edge.to);
    return true;
}

void graph_set_title(Graph *graph, const char *title) {
    graph->model.name = arena_text(graph->arena, title, strlen(title));
}

void graph_set_ctl(Graph *graph, Span formula, GPtrArray *sources) {
    graph->model.ctl = formula;
    graph->sources = g_ptr_array_ref(sources);
}

static const Graph *graph_of(const Machine *machine) {
    return (const Graph *)((const char *)machine - offsetof(Graph, machine));
}

static size_t graph_moves(const Machine *machine, State state, Step *out) {
    const Graph *graph = graph_of(machine);
    const size_t count = graph->first_step[state + 1] - graph->first_step[state];
    memcpy(out, &g_array_index(graph->steps, Step, graph->first_step[state]), count * sizeof *out);
    return count;
}

static int compare_columns(const void *left, const void *right) {
    const Fact *a = left, *b = right;
    return (a->column > b->column) - (a->column < b->column);
}

static Value graph_value(const Machine *machine, VariableId variable, Step step) {
    const Graph *graph = graph_of(machine);
    const GraphState *state = state_at(graph, step.state);
    switch (variable) {
    case VAR_POS: return state->name;
    case VAR_ACTION: return step.action;
    case VAR_INITIAL: return state->initial;
    case VAR_PASSAGE: return (Value)MIN(step.state, step.to) << 32 | MAX(step.state, step.to);
    default: break;
    }
    const Fact key = {.column = variable - FIRST_COLUMN};
    const uint32_t first = graph->first_fact[state->source], end = graph->first_fact[state->source + 1];
    if (first == end) return 0;
    if (state->source != step.state && g_array_index(graph->columns, Column, key.column).sort == SORT_BOOL)
        return 0;
    const Fact *fact =
        bsearch(&key, &g_array_index(graph->facts, Fact, first), end - first, sizeof key, compare_columns);
    return fact ? fact->value : 0;
}

/* A stable counting sort of items that start with a State. Returns where those of each state start. */
static uint32_t *sort_by_state(Graph *graph, GArray *items) {
    const size_t size = g_array_get_element_size(items);
    uint32_t *first = ARENA_NEW(graph->arena, uint32_t, graph->states->len + 1);
    g_autofree char *old = g_memdup2(items->data, items->len * size);
    for (size_t i = 0; i < items->len; i++) first[*(const State *)(old + i * size)]++;
    for (size_t state = 1; state <= graph->states->len; state++) first[state] += first[state - 1];
    for (size_t i = items->len; i-- > 0;)
        memcpy(items->data + --first[*(const State *)(old + i * size)] * size, old + i * size, size);
    return first;
}

static void index_steps(Graph *graph) {
    g_autofree uint32_t *counts = g_new0(uint32_t, graph->states->len);
    for (size_t i = 0; i < graph->steps->len; i++) counts[g_array_index(graph->steps, Step, i).state]++;
    const Symbol stay = g_quark_from_string("stay");
    graph->machine.most_moves = 1;
    for (State state = 0; state < graph->states->len; state++) {
        if (!counts[state]) add_step(graph, state, stay, state);
        graph->machine.most_moves = MAX(graph->machine.most_moves, counts[state]);
    }
    graph->first_step = sort_by_state(graph, graph->steps);
}

static void index_facts(Graph *graph) {
    const uint32_t *first = graph->first_fact = sort_by_state(graph, graph->facts);
    for (State state = 0; state < graph->states->len; state++)
        if (first[state + 1] - first[state] > 1)
            qsort(&g_array_index(graph->facts, Fact, first[state]), first[state + 1] - first[state],
                  sizeof(Fact), compare_columns);
}

/* Adds a variable whose values are `symbols`, which may repeat and which it frees. */
static void add_symbolic(Graph *graph, const char *name, GArray *symbols) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Symbol *all = (Symbol *)symbols->data;
    size_t count = 0;
    for (size_t i = 0; i < symbols->len; i++)
        if (g_hash_table_add(seen, GUINT_TO_POINTER(all[i]))) all[count++] = all[i];
    signature_add(graph->signature,
                  (Variable){.name = name, .sort = SORT(SORT_SYMBOL), .symbols = all, .symbol_count = count});
    g_array_unref(symbols);
}

static void declare_builtins(Graph *graph) {
    GArray *names = array_of(sizeof(Symbol)), *actions = array_of(sizeof(Symbol));
    for (State state = 0; state < graph->states->len; state++)
        g_array_append_val(names, state_at(graph, state)->name);
    for (size_t i = 0; i < graph->steps->len; i++)
        g_array_append_val(actions, g_array_index(graph->steps, Step, i).action);
    g_array_append_vals(actions, &(Symbol){g_quark_from_string("stay")}, 1);
    add_symbolic(graph, "pos", names);
    add_symbolic(graph, "action", actions);
    signature_add(graph->signature, (Variable){.name = "initial", .sort = SORT(SORT_BOOL)});
    signature_add(graph->signature, (Variable){.sort = SORT(SORT_INT)});
}

static void declare_columns(Graph *graph) {
    const Column *columns = (const Column *)graph->columns->data;
    g_autofree GArray **symbols = g_new0(GArray *, graph->columns->len);
    for (size_t i = 0; i < graph->columns->len; i++)
        if (columns[i].sort == SORT_SYMBOL) symbols[i] = array_of(sizeof(Symbol));
    for (size_t i = 0; i < graph->facts->len; i++) {
        const Fact *fact = &g_array_index(graph->facts, Fact, i);
        if (symbols[fact->column])
            g_array_append_vals(symbols[fact->column], &(Symbol){(Symbol)fact->value}, 1);
    }
    ShownValue *shown = ARENA_NEW(graph->arena, ShownValue, graph->columns->len);
    for (VariableId i = 0; i < graph->columns->len; i++) {
        if (symbols[i])
            add_symbolic(graph, columns[i].name, symbols[i]);
        else
            signature_add(graph->signature,
                          (Variable){.name = columns[i].name, .sort = SORT(columns[i].sort)});
        if (columns[i].sort != SORT_BOOL)
            shown[graph->model.shown_count++] = (ShownValue){columns[i].name, FIRST_COLUMN + i};
    }
    graph->model.shown = shown;
}

static const Machine *machine_for(const Model *model, G_GNUC_UNUSED Range range,
                                  G_GNUC_UNUSED Budget *budget) {
    return &((const Graph *)model)->machine;
}

static void free_model(Model *model) { graph_free((Graph *)model); }

Model *graph_finish(Graph *graph) {
    static const MachineOps machine_ops = {.moves = graph_moves, .value = graph_value};
    static const ModelOps model_ops = {.machine = machine_for, .free = free_model};
    index_steps(graph);
    index_facts(graph);
    declare_builtins(graph);
    declare_columns(graph);
    graph->machine.ops = &machine_ops;
    graph->machine.signature = graph->signature;
    graph->machine.state_count = graph->states->len;
    graph->machine.initial = (const State *)graph->initial->data;
    graph->machine.initial_count = graph->initial->len;
    graph->model.ops = &model_ops;
    graph->model.kind = MODEL_GRAPH;
    graph->model.vocabulary.signature = graph->signature;
    return &graph->model;
}

const GraphPosition *graph_positions(const Model *model) {
    const Graph *graph = (const Graph *)model;
    return graph->positions->len == graph->states->len ? (const GraphPosition *)graph->positions->data : NULL;
}
