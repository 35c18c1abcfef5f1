#include "engine/heuristic/pattern/step_graph.h"

#include "engine/core/atom_classes.h"
#include "model/distance.h"
#include "model/joint_step.h"

enum { STATE_NANOSECONDS = 1, LISTED_STEP_NANOSECONDS = 64 };

static const Expr *const *exprs_of(const GPtrArray *array) { return (const Expr *const *)array->pdata; }

/* Gives each state its letter as its class. */
static bool find_letters(StepGraph *graph, Work *work) {
    g_autoptr(GPtrArray) exprs = g_ptr_array_new();
    for (guint i = 0; i < graph->atoms->len; i++)
        g_ptr_array_add(exprs, (void *)((const Atom *)graph->atoms->pdata[i])->expr);
    if (!atom_classes_init(&graph->letters, graph->machine, exprs_of(exprs), exprs->len, SIZE_MAX, work))
        return false;
    for (uint32_t letter = 0; letter < graph->letters.values.count; letter++) {
        *VECTOR_PUSH(&graph->class_letters) = letter;
        *VECTOR_PUSH(&graph->letter_sizes) = 0;
    }
    VECTOR_EACH(const ClassInterval, interval, &graph->letters.intervals) {
        const State first = class_interval_first(&graph->letters, interval);
        for (State state = first; state < interval->end; state++) graph->classes[state] = interval->class;
        graph->letter_sizes.items[interval->class] += interval->end - first;
    }
    return true;
}

/* Splits the classes where the others differ. */
static void refine(StepGraph *graph, const AtomClasses *others) {
    g_auto(Interner) pairs = interner_new(0);
    VECTOR_EACH(const ClassInterval, interval, &others->intervals) {
        for (State state = class_interval_first(others, interval); state < interval->end;) {
            const uint32_t old = graph->classes[state],
                           class = interner_add(&pairs, WORDS(old, interval->class));
            while (state < interval->end && graph->classes[state] == old) graph->classes[state++] = class;
        }
    }
}

static void add_kind(StepGraph *graph, const GPtrArray *costs, Step step) {
    *VECTOR_PUSH(&graph->actions) = step.action;
    for (guint i = 0; i < costs->len; i++)
        *VECTOR_PUSH(&graph->costs) = machine_evaluate(graph->machine, costs->pdata[i], step);
}

static Symbol action_of(const Terrain *terrain, size_t move) {
    return move < terrain->move_count ? terrain->moves[move].action : symbol_intern("stay");
}

static void order_classes_by_vertex(StepGraph *graph) {
    const Terrain *terrain = graph->machine->terrain;
    if (terrain->mode_count == 1) return;
    g_autofree uint32_t *by_state = g_memdup2(graph->classes, graph->machine->state_count * sizeof(uint32_t));
    for (Cell cell = 0; cell < terrain->grid->cell_count; cell++)
        for (GridMode mode = 0; mode < terrain->mode_count; mode++)
            graph->classes[vertex_on_terrain(terrain, cell, mode)] =
                by_state[terrain_state(terrain, cell, mode)];
}

static bool find_kinds_on_terrain(StepGraph *graph, const GPtrArray *costs, Work *work) {
    const Machine *machine = graph->machine;
    const Terrain *terrain = machine->terrain;
    bool reads_action = false;
    for (guint i = 0; i < costs->len; i++) reads_action |= exprs_of(costs)[i]->support->acting != 0;
    for (size_t move = 0; costs->len && move <= (reads_action ? terrain->move_count : 0); move++) {
        g_auto(AtomClasses) others;
        if (!atom_classes_find(&others, machine, exprs_of(costs), costs->len, action_of(terrain, move),
                               SIZE_MAX, charge_evaluations, work))
            return false;
        refine(graph, &others);
        work_spend(work, machine->state_count * STATE_NANOSECONDS);
    }
    /* Classes are numbered in the order of their first states. */
    graph->class_letters.count = 0;
    for (State state = 0; state < machine->state_count; state++) {
        if (graph->classes[state] < graph->class_letters.count) continue;
        *VECTOR_PUSH(&graph->class_letters) = atom_class_of(&graph->letters, state);
        for (size_t move = 0; move <= terrain->move_count; move++)
            add_kind(graph, costs, (Step){state, action_of(terrain, move), state});
    }
    order_classes_by_vertex(graph);
    return true;
}

/* Each step is a kind of its own. */
static bool list_steps(Arena *arena, StepGraph *graph, const GPtrArray *costs, Work *work) {
    const Machine *machine = graph->machine;
    const size_t count = machine->state_count;
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    GArray *arcs = arena_array(arena, sizeof(Arc));
    uint32_t *from = graph->first[FORWARDS] = ARENA_NEW(arena, uint32_t, count + 1);
    uint32_t *into = graph->first[BACKWARDS] = ARENA_NEW(arena, uint32_t, count + 2);
    for (State state = 0; state < count; state++) {
        const size_t move_count = machine_moves(machine, state, moves);
        for (const Step *step = moves; step < moves + move_count; step++) {
            g_array_append_vals(arcs, &(Arc){step->to, arcs->len}, 1);
            add_kind(graph, costs, *step);
            into[step->to + 2]++;
        }
        from[state + 1] = arcs->len;
        if (!work_charge(work, move_count * LISTED_STEP_NANOSECONDS)) return false;
    }
    graph->arcs[FORWARDS] = (Arc *)arcs->data;
    graph->arcs[BACKWARDS] = ARENA_NEW(arena, Arc, arcs->len);
    for (State state = 0; state < count; state++) into[state + 2] += into[state + 1];
    for (State state = 0; state < count; state++)
        for (uint32_t at = from[state]; at < from[state + 1]; at++)
            graph->arcs[BACKWARDS][into[graph->arcs[FORWARDS][at].other + 1]++] = (Arc){state, at};
    return true;
}

StepGraph *step_graph_new(Arena *arena, const Machine *machine, const GPtrArray *atoms,
                          const GPtrArray *costs, Work *work) {
    StepGraph *graph = ARENA_NEW(arena, StepGraph, 1);
    *graph = (StepGraph){
        .machine = machine,
        .atoms = atoms,
        .classes = arena_adopt(arena, distances_allocate(machine->state_count * sizeof(uint32_t)), g_free),
        .cost_count = costs->len,
        .steps_into =
            ARENA_NEW(arena, StepInto, machine->terrain ? machine->terrain->most_steps_into + 1 : 0)};
    void *vectors[] = {&graph->letter_sizes, &graph->class_letters, &graph->actions, &graph->costs};
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++) arena_adopt(arena, vectors[i], vector_clear);
    const bool has_letters = find_letters(graph, work);
    arena_adopt(arena, &graph->letters, (GDestroyNotify)atom_classes_clear);
    if (!has_letters) return NULL;
    const bool has_kinds =
        machine->terrain ? find_kinds_on_terrain(graph, costs, work) : list_steps(arena, graph, costs, work);
    return has_kinds ? graph : NULL;
}

typedef struct LetterOfGraph {
    const StepGraph *graph;
    uint32_t letter;
} LetterOfGraph;

/* An AtomTest. */
static bool letter_has(const void *context, const Atom *atom) {
    const LetterOfGraph *read = context;
    size_t index = 0;
    while (read->graph->atoms->pdata[index] != atom) index++;
    return atom_class_value(&read->graph->letters, read->letter, index);
}

Residual step_graph_read(const StepGraph *graph, Residuals *store, Residual residual, uint32_t letter) {
    return residual_step(store, residual, letter_has, &(LetterOfGraph){graph, letter});
}
