#include "engine/invariant/explore.h"

#include "engine/invariant/join.h"
#include "engine/invariant/tuples.h"

struct Explorer {
    const Problem *problem;
    size_t count;
    ExprPool *pool;
    Always always;
    Join *first, *later; /* the steps that are allowed at step 0, and afterwards */
    Tuples *tuples;      /* those of steps 1, 2, …; NULL if there are too many */
    size_t expanded;     /* step 0 counts as the first */
    size_t layer_end, step;
    uint32_t parent;
    bool may_be_plain; /* the goal may hold in any tuple of reachable states */
    Step *failure;
    State *states; /* scratch */
    Step **moves;
    Choices *choices;
    int64_t work;
};

Explorer *explorer_new(const Problem *problem) {
    const size_t count = problem->spec->binder_count;
    Explorer *explorer = g_new(Explorer, 1);
    *explorer = (Explorer){problem,
                           count,
                           expr_pool_new(),
                           .tuples = tuples_new(problem->machines, count),
                           .may_be_plain = count > 1,
                           .states = g_new(State, count),
                           .moves = g_new(Step *, count),
                           .choices = g_new(Choices, count)};
    const Always always = explorer->always = join_copy_always(problem, explorer->pool);
    explorer->later = join_new(problem, always.assumption);
    explorer->first =
        join_new(problem, expr_binary(explorer->pool, EXPR_AND, always.start, always.assumption));
    for (size_t frame = 0; frame < count; frame++)
        explorer->moves[frame] = g_new(Step, problem->machines[frame]->most_moves);
    return explorer;
}

void explorer_free(Explorer *explorer) {
    if (!explorer) return;
    for (size_t frame = 0; frame < explorer->count; frame++) g_free(explorer->moves[frame]);
    join_free(explorer->first);
    join_free(explorer->later);
    tuples_free(explorer->tuples);
    expr_pool_free(explorer->pool);
    g_free(explorer->failure);
    g_free(explorer->states);
    g_free(explorer->moves);
    g_free(explorer->choices);
    g_free(explorer);
}

static void offer_moves(const Explorer *explorer, uint32_t tuple) {
    tuples_get(explorer->tuples, tuple, explorer->states);
    for (size_t frame = 0; frame < explorer->count; frame++) {
        Step *moves = explorer->moves[frame];
        explorer->choices[frame] = (Choices){
            moves, machine_moves(explorer->problem->machines[frame], explorer->states[frame], moves)};
    }
}

static bool visit(void *context, const Step *steps) {
    Explorer *explorer = context;
    if (!join_value(explorer->problem, explorer->problem->spec->always.goal, steps)) {
        explorer->failure = g_memdup2(steps, explorer->count * sizeof *steps);
        return false;
    }
    return tuples_add(explorer->tuples, steps, explorer->parent, explorer->problem->budget);
}

/* One that is cut short starts again in the next turn. */
static bool expand(Explorer *explorer) {
    explorer->parent = explorer->expanded ? explorer->expanded - 1 : NO_TUPLE;
    G_GNUC_UNUSED g_autoptr(GPtrArray) lists =
        explorer->expanded ? NULL : join_offer_all(explorer->problem, OFFER_INITIAL_STEPS, explorer->choices);
    if (!lists) offer_moves(explorer, explorer->parent);
    if (!join_run(lists ? explorer->first : explorer->later, explorer->choices, visit, explorer,
                  &explorer->work))
        return false;
    if (explorer->expanded++ == explorer->layer_end) {
        explorer->layer_end = tuples_count(explorer->tuples);
        explorer->step++;
    }
    return true;
}

typedef struct Link {
    const Explorer *explorer;
    const Step *next;
    Step *found;
} Link;

static bool keep_link(void *context, const Step *steps) {
    const Link *link = context;
    for (size_t frame = 0; frame < link->explorer->count; frame++)
        if ((link->found[frame] = steps[frame]).to != link->next[frame].state) return true;
    return false;
}

static void report_failure(const Explorer *explorer, Result *result) {
    const size_t count = explorer->count, length = explorer->step + 1;
    g_autofree Step *run = g_new(Step, length * count);
    memcpy(run + explorer->step * count, explorer->failure, count * sizeof(Step));
    uint32_t tuple = explorer->parent;
    for (size_t step = explorer->step; step-- > 0;) {
        tuple = tuples_parent(explorer->tuples, tuple);
        G_GNUC_UNUSED g_autoptr(GPtrArray) lists =
            step ? NULL : join_offer_all(explorer->problem, OFFER_INITIAL_STEPS, explorer->choices);
        if (step) offer_moves(explorer, tuple);
        join_run(step ? explorer->later : explorer->first, explorer->choices, keep_link,
                 &(Link){explorer, run + (step + 1) * count, run + step * count}, &(int64_t){INT64_MAX});
    }
    if (budget_stopped(explorer->problem->budget)) return;
    result->verdict = VERDICT_VIOLATED;
    for (Frame frame = 0; frame < count; frame++) {
        const Trace *trace = result_add_trace(result, explorer->problem, frame, ROLE_COUNTEREXAMPLE, length);
        for (size_t step = 0; step < length; step++) trace->steps[step] = run[step * count + frame];
    }
}

static bool rule_out(void *may_be_plain, G_GNUC_UNUSED const Step *steps) {
    return *(bool *)may_be_plain = false;
}

/* Whether the goal follows from the assumption wherever the traces can be, whenever they get there. */
static bool is_plain(Explorer *explorer, int64_t work) {
    const bool by_step =
        join_reads_moves(explorer->always.goal) || join_reads_moves(explorer->always.assumption);
    G_GNUC_UNUSED G_GNUC_UNUSED g_autoptr(GPtrArray) lists = join_offer_all(
        explorer->problem, by_step ? OFFER_REACHABLE_STEPS : OFFER_REACHABLE_STATES, explorer->choices);
    g_autoptr(GPtrArray) failures =
        join_failures(explorer->problem, explorer->pool, explorer->always.goal, explorer->always.assumption);
    for (size_t i = 0; i < failures->len; i++)
        if (!join_run(failures->pdata[i], explorer->choices, rule_out, &explorer->may_be_plain, &work))
            return false;
    return true;
}

static bool holds(Result *result, const char *evidence) {
    result->verdict = VERDICT_HOLDS;
    result_add_evidence(result, "invariant", evidence);
    return false;
}

bool explorer_advance(Explorer *explorer, Effort effort, Result *result) {
    Budget *budget = explorer->problem->budget;
    explorer->work = (int64_t)effort * JOIN_WORK_PER_EFFORT;
    while (explorer->tuples && explorer->expanded <= tuples_count(explorer->tuples) && expand(explorer))
        continue;
    if (explorer->failure) {
        report_failure(explorer, result);
        return false;
    }
    if (explorer->tuples && explorer->expanded > tuples_count(explorer->tuples)) {
        if (!tuples_count(explorer->tuples))
            result_add_evidence(result, "note", "it holds only because no run can start");
        return holds(result, result_text(result, "the reachable states, found by search (%zu after step 0)",
                                         tuples_count(explorer->tuples)));
    }
    if (explorer->step) budget_note(budget, "no counterexample up to step %zu", explorer->step - 1);
    if (explorer->work >= 0) g_clear_pointer(&explorer->tuples, tuples_free);
    if (explorer->may_be_plain && !budget_stopped(budget) &&
        is_plain(explorer, (int64_t)effort * JOIN_WORK_PER_EFFORT))
        return holds(result, "each trace stays in the states that it can reach by itself");
    return explorer->tuples || explorer->may_be_plain;
}
