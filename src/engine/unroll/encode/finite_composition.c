#include "engine/unroll/encode/finite_composition.h"

#include "model/fixed_run.h"

static void list_state_atoms(GPtrArray *atoms, GHashTable *visited, const Expr *expr) {
    if (!g_hash_table_add(visited, (void *)expr)) return;
    if (expr_is_connective(expr))
        for (size_t i = 0; i < expr->count; i++) list_state_atoms(atoms, visited, expr->args[i]);
    else
        g_ptr_array_add(atoms, (void *)expr);
}

static void list_atoms(GPtrArray *atoms, GHashTable *visited, const Formula *formula) {
    if (!g_hash_table_add(visited, (void *)formula)) return;
    if (formula->state) list_state_atoms(atoms, visited, formula->state);
    for (size_t i = 0; i < formula->count; i++) list_atoms(atoms, visited, formula->args[i]);
}

/* A subformula is done no sooner than the slowest trace allows. */
static void raise_earliest(const FiniteComposition *composition, const ReachTree *reach) {
    const size_t count = composition->spec->body->id + 1;
    g_autofree Time *own = g_new(Time, count);
    for (size_t id = 0; id < count; id++) own[id] = NEVER;
    reach_note_earliest(reach, own);
    for (size_t id = 0; id < count; id++) composition->earliest[id] = MAX(composition->earliest[id], own[id]);
}

static void add_trace(const FiniteComposition *composition, Frame frame) {
    Arena *arena = composition->arena;
    Work *work = composition->work;
    const Machine *machine = composition->machines[frame];
    const Formula *body = composition->spec->body;
    TraceModel *trace = &composition->traces[frame];
    for (Frame other = 0; other < frame && !trace->graph; other++)
        if (composition->machines[other] == machine) trace->graph = composition->traces[other].graph;
    if (!trace->graph) trace->graph = factored_graph_new(arena, work, machine, body->bound);
    trace->classes = edge_classes_new(arena, work, trace->graph, composition->atoms, frame);
    if (work_exhausted(work)) return;
    const ForwardQuery query = {arena, work, trace->graph, &trace->classes, frame};
    if (work->tuning->unroll_reachability) trace->reach = reach_forward(&query, body);
    if (trace->reach) raise_earliest(composition, trace->reach);
    if (!work->tuning->unroll_fixed_traces || !fixed_run_of(machine, arena)) return;
    const RunMdd *mdd = run_mdd_new(arena, work, trace->graph, body->bound, (EdgeFilter){0});
    if (mdd) trace->only_run = run_mdd_idle_run(mdd, arena);
}

const FiniteComposition *finite_composition_new(Arena *arena, Work *work, const Problem *problem) {
    const Spec *spec = problem->spec;
    const FiniteComposition composition = {.spec = spec,
                                           .machines = problem->machines,
                                           .arena = arena,
                                           .work = work,
                                           .traces = ARENA_NEW(arena, TraceModel, spec->binder_count),
                                           .earliest = ARENA_NEW(arena, Time, spec->body->id + 1),
                                           .atoms = arena_pointers(arena),
                                           .ranks = ARENA_NEW(arena, Interner, 1)};
    interner_init_in(arena, composition.ranks, 0);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    list_atoms(composition.atoms, visited, spec->body);
    for (Frame frame = 0; frame < spec->binder_count && !work_exhausted(work); frame++)
        add_trace(&composition, frame);
    return arena_copy(arena, &composition, sizeof composition);
}

Lit goal_encode(const FiniteComposition *composition, Aig *aig, BodyGoal goal, AtomReader *read,
                void *context) {
    const BodyQuery query = {
        composition->spec->body, goal.horizon, composition->earliest, read, context, NULL};
    return lit_is(body_encode(aig, &query).done, goal.done);
}
