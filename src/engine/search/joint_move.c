#include "engine/search/joint_move.h"

enum { TRACE_NANOSECONDS = 32 };

JointMove *joint_move_new(Arena *arena, const Query *query) {
    Solver *solver = query->solver;
    const size_t count = solver->trace_count;
    Step *steps = ARENA_NEW(arena, Step, count + 1);
    for (Frame frame = 0; frame < count; frame++) steps[frame] = NO_STEP;
    Backlogs *backlogs = query_has_timing(query) ? backlogs_new(arena, solver, steps) : NULL;
    JointMove *move = ARENA_NEW(arena, JointMove, 1);
    *move = (JointMove){
        .solver = solver,
        .arena = arena,
        .tried = {.machines = query->machines, .steps = steps},
        .shown = {.machines = query->machines, .steps = backlogs ? backlogs->shown : steps},
        .next = backlogs ? backlogs->next : steps,
        .unobserved = query->machines == solver->problem->machines ? NULL : ARENA_NEW(arena, Step, count),
        .backlogs = backlogs,
        .unfiltered = ARENA_NEW(arena, Successors *, count + 1)};
    for (Frame frame = 0; frame < count && !move->abstracted; frame++)
        if (solver_machine(solver, frame)->abstraction) move->abstracted = ARENA_NEW(arena, Step, count);
    interner_init_in(arena, &move->filtered, sizeof(Successors *));
    return move;
}

static bool ends_with_timing(const JointMove *move, const Block *block) {
    return block->frames[block->count - 1] == move->solver->trace_count;
}

static bool begins_needlessly(const JointMove *move, const Block *block) {
    for (size_t i = 0; i < block->count - ends_with_timing(move, block); i++) {
        const Frame frame = block->frames[i];
        if (move->solver->only_acting & frame_set_of(frame) &&
            move->tried.steps[frame].to != move->tried.machines[frame]->initial[0])
            return true;
    }
    return false;
}

static Successors *successors_for(JointMove *move, const Block *block, Residual wanted, bool at_start) {
    Solver *solver = move->solver;
    const bool filters =
        wanted != RESIDUAL_NOW && !move->backlogs && solver_tuning(solver)->search_look_ahead;
    Successors **known = &move->unfiltered[block->frames[0]];
    if (filters) interner_recall(&move->filtered, WORDS(block->frames[0], wanted, at_start), &known);
    if (*known) return *known;
    ExprPool *pool = formula_pool_exprs(solver->problem->spec->pool);
    const Expr *condition = filters ? residual_expr(solver->store, pool, wanted, !at_start) : NULL;
    const Block traces = {block->frames, block->count - ends_with_timing(move, block)};
    return *known = successors_new(move->arena, &move->tried, traces, condition, &solver->work);
}

typedef struct BlockVisit {
    JointMove *move;
    const Block *block;
    const State *states;
    SuccessorVisitor visitor;
} BlockVisit;

static bool finish_block(void *context) {
    const BlockVisit *visit = context;
    work_spend(&visit->move->solver->work, visit->block->count * TRACE_NANOSECONDS);
    if (!ends_with_timing(visit->move, visit->block)) return visit->visitor.visit(visit->visitor.context);
    const State *backlog = visit->states ? &visit->states[visit->block->count - 1] : NULL;
    return timing_each_move(visit->move->backlogs, backlog, &visit->visitor);
}

static bool finish_start(void *context) {
    const BlockVisit *visit = context;
    return begins_needlessly(visit->move, visit->block) || finish_block(context);
}

bool joint_move_each(JointMove *move, const Block *block, const State *states, Residual wanted,
                     MoveVisitor *visit, void *context) {
    Successors *successors = successors_for(move, block, wanted, !states);
    BlockVisit block_visit = {move, block, states, {.visit = visit, .context = context}};
    const SuccessorVisitor visitor = {.visit = states ? finish_block : finish_start, .context = &block_visit};
    return states ? successors_from(successors, states, &visitor) : successors_at_start(successors, &visitor);
}

bool joint_move_follow_runs(JointMove *move, const Block *block, const State *states, Time step,
                            MoveVisitor *visit, void *context) {
    for (size_t i = 0; i < block->count - ends_with_timing(move, block); i++) {
        const Frame frame = block->frames[i];
        const Step *run = (const Step *)move->solver->runs[frame]->data;
        const Machine *machine = move->tried.machines[frame];
        const bool is_observed = machine_is_observed(machine);
        if (!states) {
            const State first = is_observed ? observed_start(machine, run[0].state) : run[0].state;
            move->tried.steps[frame] = (Step){.state = first, .to = first};
        } else if (states[i] == NO_STATE) {
            move->tried.steps[frame] = NO_STEP;
        } else {
            move->tried.steps[frame] = is_observed ? observed_step(machine, states[i], run[step]) : run[step];
        }
    }
    return finish_block(&(BlockVisit){move, block, states, {.visit = visit, .context = context}});
}

void joint_move_place(JointMove *move, const Block *block, const State *states) {
    for (size_t i = 0; i < block->count; i++) move->tried.steps[block->frames[i]].to = states[i];
    if (ends_with_timing(move, block)) timing_place(move->backlogs, states[block->count - 1]);
}

void joint_move_copy_states(const JointMove *move, const Block *block, FrameSet frames, State *out) {
    for (size_t i = 0; i < block->count; i++) {
        const Frame frame = block->frames[i];
        const bool matters = frame == move->solver->trace_count ? frames : frames & frame_set_of(frame);
        out[i] = matters ? move->tried.steps[frame].to : NO_STATE;
    }
}

const Step *joint_move_states(JointMove *move) {
    if (!move->unobserved) return move->next;
    for (Frame frame = 0; frame < move->solver->trace_count; frame++)
        move->unobserved[frame].to = state_unobserved(move->tried.machines[frame], move->next[frame].to);
    return move->unobserved;
}

const Step *joint_move_positions(JointMove *move) {
    const Step *states = joint_move_states(move);
    if (!move->abstracted) return states;
    for (Frame frame = 0; frame < move->solver->trace_count; frame++)
        if (states[frame].to != NO_STATE)
            move->abstracted[frame].to =
                machine_abstract_state(solver_machine(move->solver, frame), states[frame].to);
    return move->abstracted;
}

Value joint_move_read_next(const void *context, VariableId variable, Frame frame) {
    const JointMove *move = context;
    return machine_value(move->shown.machines[frame], variable, (Step){.state = move->next[frame].to});
}

static bool holds_now(const void *shown, const Atom *atom) { return joint_step_evaluate(shown, atom->expr); }

Residual joint_move_progress(JointMove *move, Residual residual) {
    return residual_step(move->solver->store, residual, holds_now, &move->shown);
}

static Truth truth_next(const void *context, const Atom *atom) {
    const JointMove *move = context;
    if (atom->acting || (move->foreseeable && !move->foreseeable[atom->id])) return TRUTH_UNKNOWN;
    return expr_evaluate(atom->expr, joint_move_read_next, move) ? TRUTH_TRUE : TRUTH_FALSE;
}

Residual joint_move_look_ahead(JointMove *move, Residual residual) {
    Residuals *store = move->solver->store;
    if (residual <= RESIDUAL_NOW || !solver_tuning(move->solver)->search_look_ahead) return residual;
    if (residual_truth(store, residual_survives_if(store, residual), truth_next, move) == TRUTH_FALSE)
        return RESIDUAL_FAILED;
    const Truth released = residual_truth(store, residual_done_if(store, residual), truth_next, move);
    return released == TRUTH_TRUE ? RESIDUAL_NOW : residual;
}
