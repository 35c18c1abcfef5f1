#include "engine/search/bit_belief/backtrace.h"

#include "engine/search/bit_belief/step.h"

static void stage(BitBeliefs *bits, const BeliefPath *path, Time time) {
    const Block *leading = &bits->space.query.blocks[0];
    for (size_t i = 0; i < leading->count; i++)
        bits->space.move->tried.steps[leading->frames[i]] = path->moves[time * leading->count + i];
}

static void note_alibis(BitBeliefs *bits, const BeliefPath *path) {
    Alibis *alibis = &bits->space.query.solver->alibis;
    g_auto(BitSet) sources = bitset_new(bits->machine->state_count);
    stage(bits, path, path->done - 1);
    size_t count;
    for (const BeliefLayer *layer = layers_of(bits, path->beliefs[path->done - 1], &count); count;
         count--, layer++) {
        if (!layer_states(bits, *layer).end) return; /* it could be anywhere */
        layer_add_preimage(bits, *layer, &(Preimage){RESIDUAL_DONE, false, &sources});
    }
    const Bits alive = bitset_bits(&sources);
    alibis->frame = bits->frame;
    alibis->states = arena_array(bits->space.query.solver->arena, sizeof(State));
    FOR_EACH_BIT(state, alive) g_array_append_val(alibis->states, state);
}

/* Leaves the step in the joint move; one that waits, if there is a choice. */
static bool leads_from(BitBeliefs *bits, Residual residual, State state, InnerCase goal) {
    JointMove *move = bits->space.move;
    Step *moves = bits->moves;
    const Step *found = NULL;
    for (size_t i = machine_moves(bits->machine, state, moves); i--;) {
        if (goal.state != NO_STATE && moves[i].to != goal.state) continue;
        move->tried.steps[bits->frame] = moves[i];
        if ((!found || moves[i].action == move->solver->stay) &&
            joint_move_progress(move, residual) == goal.residual)
            found = &moves[i];
    }
    if (found) move->tried.steps[bits->frame] = *found;
    return found;
}

static bool leads_from_neighbour(BitBeliefs *bits, BeliefLayer layer, InnerCase goal) {
    const Terrain *terrain = bits->machine->terrain;
    g_autofree StepInto *steps = g_new(StepInto, terrain->most_steps_into);
    const size_t count = terrain_steps_into(terrain, goal.state, steps);
    const Bits states = layer_states(bits, layer);
    if (bits_has(states, goal.state) && leads_from(bits, layer.residual, goal.state, goal)) return true;
    for (const StepInto *step = steps; step < steps + count; step++)
        if (step->source != goal.state && bits_has(states, step->source) &&
            leads_from(bits, layer.residual, step->source, goal))
            return true;
    return false;
}

static bool layer_leads_to(BitBeliefs *bits, BeliefLayer layer, InnerCase goal) {
    if (!layer_states(bits, layer).end) {
        bits->space.move->tried.steps[bits->frame] = NO_STEP;
        return joint_move_progress(bits->space.move, layer.residual) == goal.residual;
    }
    if (goal.state != NO_STATE && bits->machine->terrain) return leads_from_neighbour(bits, layer, goal);
    g_auto(BitSet) sources = bitset_new(bits->machine->state_count);
    layer_add_preimage(bits, layer, &(Preimage){goal.residual, true, &sources});
    const Bits states = bitset_bits(&sources);
    FOR_EACH_BIT(state, states) {
        if (leads_from(bits, layer.residual, state, goal)) return true;
    }
    return false;
}

static void write_run(BitBeliefs *bits, const BeliefPath *path, InnerCase goal) {
    Solver *solver = bits->space.query.solver;
    GArray *run = g_array_set_size(solver->runs[bits->frame], path->done + 1);
    for (Time time = path->done; time >= 0; time--) {
        stage(bits, path, time);
        size_t count;
        const BeliefLayer *layer = layers_of(bits, path->beliefs[time], &count);
        const BeliefLayer *end = layer + count;
        while (layer < end && !layer_leads_to(bits, *layer, goal)) layer++;
        if (solver_stopped(solver)) return;
        g_assert(layer < end);
        const Step step = bits->space.move->tried.steps[bits->frame];
        g_array_index(run, Step, time) = step;
        goal = (InnerCase){layer->residual, step.state};
    }
    solver_trim_run(solver, bits->frame, bits->machine->initial[0]);
}

static void note_example(BitBeliefs *bits, const BeliefPath *path) {
    Solver *solver = bits->space.query.solver;
    stage(bits, path, path->done);
    layers_step_afresh(bits, path->beliefs[path->done]);
    write_run(bits, path, bits->decider);
    if (solver_stopped(solver)) return;
    solver->alibis.example = ARENA_NEW(solver->arena, GArray *, solver->trace_count);
    for (Frame frame = 0; frame < solver->trace_count; frame++) {
        solver_fit_run(solver, frame, (size_t)solver->problem->spec->body->bound + 1);
        solver->alibis.example[frame] = arena_array(solver->arena, sizeof(Step));
        run_copy(solver->alibis.example[frame], solver->runs[frame]);
    }
}

void layers_conclude(BeliefSpace *space, const BeliefPath *path) {
    BitBeliefs *bits = (BitBeliefs *)space;
    if (space->query.sweeps)
        write_run(bits, path, (InnerCase){RESIDUAL_DONE, NO_STATE});
    else if (path->end == RESIDUAL_FAILED)
        note_example(bits, path);
    else if (space->query.seeks_alibis && path->done > 0)
        note_alibis(bits, path);
}
