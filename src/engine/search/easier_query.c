#include "engine/search/easier_query.h"

#include "engine/progression/untimed.h"

enum { EVALUATION_NANOSECONDS = 32 };

Query query_relaxed(const Query *query) {
    const Solver *solver = query->solver;
    Query relaxed = *query;
    relaxed.body =
        residual_relax(solver->store, query->body, (Time)solver_tuning(solver)->longest_kept_countdown);
    relaxed.is_relaxed = relaxed.body != query->body;
    return relaxed;
}

static bool keeps_all(G_GNUC_UNUSED const void *context, G_GNUC_UNUSED const Atom *atom) { return true; }

Query query_untimed(const Query *query) {
    g_auto(Interner) known = interner_new(sizeof(Residual));
    const Untiming how = {.store = query->solver->store,
                          .keeps = keeps_all,
                          .longest_hold = (Time)solver_tuning(query->solver)->longest_kept_countdown,
                          .known = &known};
    Query untimed = *query;
    untimed.body = residual_untimed(&how, query->body);
    untimed.is_relaxed = true;
    return untimed;
}

/* The query without its fixed traces, which lie in the first block; or as it is, if that would be left empty.
 */
static Query without_fixed_traces(Arena *arena, Query query) {
    const Solver *solver = query.solver;
    if (!solver->fixed || !solver_tuning(solver)->search_abstraction || solver->problem->spec->timing.present)
        return query;
    const Residual body = residual_abstract(solver->store, query.body, solver->fixed);
    const FrameSet dropped = solver->fixed & ~residual_frames(solver->store, body);
    Frame *frames = ARENA_NEW(arena, Frame, query.blocks[0].count);
    size_t count = 0;
    for (size_t i = 0; i < query.blocks[0].count; i++)
        if (!(dropped & frame_set_of(query.blocks[0].frames[i]))) frames[count++] = query.blocks[0].frames[i];
    if (count == 0 || count == query.blocks[0].count) return query;
    Block *blocks = arena_copy(arena, query.blocks, query.block_count * sizeof *blocks);
    blocks[0] = (Block){frames, count};
    query.blocks = blocks;
    query.body = body;
    query.machines = observed_machines_for(solver->observed, solver->store, body);
    query.seeks_alibis = false;
    return query;
}

/* The query with `knows` taking the value that helps; or as it is, if that leaves a trace unread. */
static Query without_knowledge(Query query) {
    const Solver *solver = query.solver;
    if (query.machines == solver->problem->machines || !solver_tuning(solver)->search_abstraction)
        return query;
    const Residual body = residual_abstract_knowledge(solver->store, query.body);
    if (residual_frames(solver->store, body) != residual_frames(solver->store, query.body)) return query;
    query.body = body;
    query.machines = observed_machines_for(solver->observed, solver->store, body);
    query.seeks_alibis = false;
    return query;
}

Query query_abstracted(Arena *arena, const Query *query) {
    return without_knowledge(without_fixed_traces(arena, *query));
}

typedef struct Plan {
    const Query *query;
    Time done;
} Plan;

/* An AtomGuess: the value of an atom about a fixed trace, if that stays the same along the plan in the
 * solver. */
static Truth truth_along_plan(const void *context, const Atom *atom) {
    const Plan *plan = context;
    Solver *solver = plan->query->solver;
    const Support *support = atom->expr->support;
    if (!(atom->frames & solver->fixed) || atom->reads_knowledge || solver->problem->spec->timing.present)
        return TRUTH_UNKNOWN;
    for (size_t i = 0; i < support->count; i++)
        if (!block_has(plan->query->blocks[0], support->frames[i])) return TRUTH_UNKNOWN;
    g_autofree Step *steps = g_new(Step, solver->trace_count);
    Time true_steps = 0;
    for (Time step = 0; step <= plan->done; step++) {
        for (size_t i = 0; i < support->count; i++)
            steps[support->frames[i]] = g_array_index(solver->runs[support->frames[i]], Step, step);
        true_steps += joint_step_evaluate(&(JointStep){.machines = solver->problem->machines, .steps = steps},
                                          atom->expr) != 0;
        work_spend(&solver->work, EVALUATION_NANOSECONDS);
    }
    return true_steps == 0 ? TRUTH_FALSE : true_steps > plan->done ? TRUTH_TRUE : TRUTH_UNKNOWN;
}

Residual query_body_along_plan(const Query *query, Time done) {
    const Solver *solver = query->solver;
    return solver->fixed ? residual_assume(solver->store, query->body, truth_along_plan, &(Plan){query, done})
                         : query->body;
}
