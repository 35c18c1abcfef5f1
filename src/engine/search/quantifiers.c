#include "engine/search/quantifiers.h"

#include "base/bisection.h"
#include "engine/core/decompose.h"
#include "engine/core/ties.h"
#include "engine/search/anytime.h"
#include "engine/search/belief_choice.h"
#include "engine/search/cheapest/ranked_portfolio.h"
#include "engine/search/query_portfolio.h"
#include "logic/hyper/entailment.h"

typedef struct Prefix {
    Block *blocks;
    Frame *frames;
    size_t block_count, frame_count;
    bool universal; /* the first block */
} Prefix;

static void add_to_prefix(Prefix *prefix, Frame frame, bool universal) {
    if (prefix->block_count == 0) prefix->universal = universal;
    if (prefix->block_count == 0 ||
        block_is_universal(prefix->block_count - 1) != (universal != prefix->universal))
        prefix->blocks[prefix->block_count++] = (Block){prefix->frames + prefix->frame_count, 0};
    prefix->frames[prefix->frame_count++] = frame;
    prefix->blocks[prefix->block_count - 1].count++;
}

static bool is_read(const Spec *spec, FrameSet body, FrameSet ranked, Frame frame) {
    if (ranked & frame_set_of(frame) && spec->binders[frame].quantifier == EXISTS) return true;
    return body & frame_set_of(frame) && support_has(spec->body->support, frame);
}

/* Of the traces that the body or the objectives read, of which there is one at least, and the timing. The
 * quantifier of a fixed trace makes no difference, so those join the first block. */
static Prefix prefix_of(Arena *arena, const Solver *solver, Subproblem problem, FrameSet ranked) {
    const Spec *spec = solver->problem->spec;
    const FrameSet read = residual_frames(solver->store, problem.body);
    const Quantifier universal = problem.opposed ? EXISTS : FORALL;
    Prefix prefix = {.blocks = ARENA_NEW(arena, Block, spec->binder_count + 1),
                     .frames = ARENA_NEW(arena, Frame, spec->binder_count + 1)};
    for (Frame frame = 0; frame < spec->binder_count; frame++) {
        if (!is_read(spec, read, ranked, frame)) continue;
        const bool is_first = prefix.frame_count == 0;
        if (is_first || !(solver->fixed & frame_set_of(frame)))
            add_to_prefix(&prefix, frame, spec->binders[frame].quantifier == universal);
        for (Frame later = frame + 1; is_first && later < EXACT_FRAMES; later++)
            if ((read | ranked) & solver->fixed & frame_set_of(later))
                add_to_prefix(&prefix, later, prefix.universal);
    }
    if (spec->timing.present)
        add_to_prefix(&prefix, spec->binder_count, spec->timing.quantifier == universal);
    return prefix;
}

/* It has its body. `read` has all the atoms that will be read. */
static Query completed(Solver *solver, const Prefix *prefix, Query query, Residual read) {
    query.solver = solver;
    query.blocks = prefix->blocks;
    query.block_count = prefix->block_count;
    query.machines = observed_machines_for(solver->observed, solver->store, read);
    query.horizon = MIN(residual_latest(solver->store, query.body), FOREVER - 1);
    return query;
}

/* The step at which the query's body is done by the first block, or NEVER. */
static Time ask(Solver *solver, const Prefix *prefix, Query query) {
    if (query.body == RESIDUAL_FAILED) return NEVER;
    g_autoptr(Arena) arena = arena_new();
    query = query_with_pauses(arena, completed(solver, prefix, query, query.body));
    const Time done = query_solve(&query);
    return solver_stopped(solver) || done == NEVER ? NEVER : MIN(done + query.pauses, query.horizon);
}

/* It holds, so its deadline is one more than the last step by which some run is not done. That is mostly its
 * bound, which is tried first. */
static Deadline least_deadline(Solver *solver, const Prefix *prefix, Residual body, bool is_whole) {
    Residuals *store = solver->store;
    Bisection search = bisection_from_above(residual_earliest(store, body), residual_latest(store, body), 1);
    size_t length = 0;
    while (bisection_is_open(&search) && !solver_stopped(solver)) {
        const Time step = (Time)bisection_probe(&search);
        const Time shown =
            ask(solver, prefix, (Query){.body = residual_fails(store, residual_by(store, body, step))});
        search.stride = 0;
        bisection_record(&search, step, shown == NEVER);
        if (shown != NEVER) length = shown + 1;
        if (is_whole) anytime_raise(solver, (Time)search.low);
        anytime_take_turn(solver);
    }
    return (Deadline){.done = (Time)search.low, .length = length, .refutes = true};
}

static bool never_asked(G_GNUC_UNUSED const void *context, G_GNUC_UNUSED const Atom *atom) {
    g_assert_not_reached();
}

static Time done_without_traces(Residuals *store, Residual body) {
    if (residual_earliest(store, body) == residual_latest(store, body) &&
        residual_fails(store, body) == RESIDUAL_FAILED)
        return residual_latest(store, body);
    Time step = -1;
    for (; !residual_is_settled(body); step++) body = residual_step(store, body, never_asked, NULL);
    return body == RESIDUAL_DONE ? step : NEVER;
}

/* The progress of the whole, which is the user's question, is worth a note. */
static Deadline decide(Solver *solver, Subproblem problem, bool is_whole) {
    Residuals *store = solver->store;
    if (!residual_frames(store, problem.body))
        return (Deadline){.done = done_without_traces(store, problem.body)};
    g_autoptr(Arena) arena = arena_new();
    const Prefix prefix = prefix_of(arena, solver, problem, 0);
    if (!prefix.universal) {
        const bool is_always = solver->problem->spec->body->bound >= FOREVER; /* see always.h */
        const char *progress = is_always ? "no counterexample ends" : "no plan finishes";
        const Query plan = {
            .body = problem.body, .earliest = problem.exact, .progress = is_whole ? progress : NULL};
        const Time done = ask(solver, &prefix, plan);
        return (Deadline){.done = done, .length = done != NEVER ? done + 1 : 0};
    }
    const Query failure = {.body = residual_fails(store, problem.body),
                           .progress = is_whole ? "no counterexample ends" : NULL,
                           .seeks_alibis = is_whole};
    const Time shown = ask(solver, &prefix, failure);
    if (shown != NEVER) return (Deadline){.done = NEVER, .length = shown + 1, .refutes = true};
    if (!problem.exact) return (Deadline){.done = residual_latest(store, problem.body), .refutes = true};
    if (is_whole) budget_note(solver->problem->budget, "it holds; its least deadline is not known");
    return least_deadline(solver, &prefix, problem.body, is_whole);
}

/* A part about one trace. */
typedef struct SolvedPart {
    Subproblem problem;
    Frame frame;
    bool universal;
    Deadline deadline;
} SolvedPart;

typedef struct Parts {
    Solver *solver;
    VECTOR(SolvedPart) solved;
    size_t length; /* the longest that a part's counterexample needs */
} Parts;

/* The same question about another trace of the same machine has the same answer. */
static Deadline decide_once(Parts *parts, Subproblem problem) {
    Solver *solver = parts->solver;
    const FrameSet frames = residual_frames(solver->store, problem.body);
    const Frame frame = frame_set_first(frames);
    if (!frame_set_is_only(frames, frame)) return decide(solver, problem, false);
    const bool universal = (solver->problem->spec->binders[frame].quantifier == FORALL) != problem.opposed;
    VECTOR_EACH(const SolvedPart, known, &parts->solved) {
        if (known->universal != universal || (problem.exact && !known->problem.exact) ||
            solver_machine(solver, known->frame) != solver_machine(solver, frame) ||
            !residuals_differ_only_in_traces(solver->store, known->problem.body, problem.body))
            continue;
        if (known->frame != frame) run_copy(solver->runs[frame], solver->runs[known->frame]);
        return known->deadline;
    }
    const Deadline deadline = decide(solver, problem, false);
    *VECTOR_PUSH(&parts->solved) = (SolvedPart){problem, frame, universal, deadline};
    return deadline;
}

static Time solve_part(void *context, Subproblem problem) {
    Parts *parts = context;
    const Deadline deadline = decide_once(parts, problem);
    if (problem.opposed || deadline.refutes) parts->length = MAX(parts->length, deadline.length);
    return deadline.done;
}

/* These are never solved apart, since the ranking writes their runs. It needs one at least. */
static FrameSet ranked_frames(const Tallies *tallies) {
    return tallies->ranking && !tallies->frames ? frame_set_of(0) : tallies->frames;
}

/* The first trace leads even if nothing reads it. */
static Deadline rank_plans(Solver *solver, Subproblem whole, Tallies *tallies) {
    if (whole.body == RESIDUAL_FAILED || solver_stopped(solver)) return (Deadline){.done = NEVER};
    const FrameSet leading = residual_frames(solver->store, whole.body) &
                             (frame_set_of(problem_leading_count(solver->problem)) - 1);
    const Prefix prefix =
        prefix_of(solver->arena, solver, whole, leading ? tallies->frames : ranked_frames(tallies));
    const Query query = completed(solver, &prefix, (Query){.body = whole.body, .earliest = true},
                                  tallies_with_knowledge(tallies, whole.body));
    ranked_query_solve(&query, tallies);
    return (Deadline){.done = NEVER};
}

static FrameSet frames_of_states(const Expr *expr) {
    FrameSet frames = expr->op == EXPR_VAR && expr->variable != VAR_ACTION ? frame_set_of(expr->frame) : 0;
    for (size_t i = 0; i < expr->count; i++) frames |= frames_of_states(expr->args[i]);
    return frames;
}

/* The store has the body's atoms. */
static FrameSet frames_that_only_act(const Solver *solver) {
    if (solver->problem->ranking || !solver_tuning(solver)->search_one_start) return 0;
    FrameSet frames = 0;
    for (Frame frame = 0; frame < MIN(solver->trace_count, EXACT_FRAMES); frame++)
        if (can_copy_actions(solver_machine(solver, frame), solver_machine(solver, frame)))
            frames |= frame_set_of(frame);
    for (uint32_t id = 0; frames && id < residuals_atom_count(solver->store); id++)
        frames &= ~frames_of_states(residuals_atom(solver->store, id)->expr);
    return frames;
}

Deadline decide_body(Solver *solver) {
    const Spec *spec = solver->problem->spec;
    Tallies *tallies = tallies_new(solver->arena, solver->store, solver->problem, solver->problem->ranking);
    Subproblem whole = {.body = residual_of(solver->store, spec->body), .exact = solver->problem->earliest};
    if (!whole.exact && solver_tuning(solver)->normal_form && formula_is_valid(spec->pool, spec->body))
        whole.body = residual_clock(solver->store, residual_latest(solver->store, whole.body));
    if (solver_tuning(solver)->search_inner_windows)
        whole.body = residual_open_inner_windows(solver->store, whole.body,
                                                 (Time)solver_tuning(solver)->longest_kept_countdown);
    solver->only_acting = frames_that_only_act(solver);
    Parts parts = {.solver = solver};
    if (solver_tuning(solver)->search_decomposition && !spec->timing.present)
        whole.body =
            decompose(solver->store, &solver->work, whole, ranked_frames(tallies), solve_part, &parts);
    vector_clear(&parts.solved);
    if (tallies->ranking) return rank_plans(solver, whole, tallies);
    Deadline deadline = decide(solver, whole, true);
    deadline.length = MAX(deadline.refutes ? deadline.length : 0, parts.length);
    return deadline;
}
