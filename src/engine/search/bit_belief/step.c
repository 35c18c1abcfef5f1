#include "engine/search/bit_belief/step.h"

#include "engine/progression/node.h"

enum { PART_NANOSECONDS = 320, WORD_NANOSECONDS = 4, STEP_NANOSECONDS = 64, STATE_NANOSECONDS = 32 };

static Nanoseconds part_nanoseconds(Bits states) {
    return PART_NANOSECONDS + (Nanoseconds)(states.end - states.first) * WORD_NANOSECONDS;
}

static BitSet *borrow_copy(BitBeliefs *bits, Bits states) {
    if (!bits->spares->len) {
        const BitSet fresh = layers_new_set(bits);
        g_ptr_array_add(bits->spares, arena_copy(bits->arena, &fresh, sizeof fresh));
    }
    BitSet *set = g_ptr_array_steal_index_fast(bits->spares, bits->spares->len - 1);
    bitset_unite(set, states);
    work_spend(&bits->space.query.solver->work, part_nanoseconds(states));
    return set;
}

static void give_back(BitBeliefs *bits, BitSet *set) {
    bitset_remove_all(set);
    g_ptr_array_add(bits->spares, set);
}

static void decide_by(BitBeliefs *bits, Residual residual, State state) {
    bits->decided = true;
    bits->decider = (InnerCase){residual, state};
}

/* Where the states go that have this residual left, or NULL if they need not be kept. */
static BitSet *pending_states(BitBeliefs *bits, Residual residual) {
    if (residual == bits->decisive) decide_by(bits, residual, NO_STATE);
    if (residual_is_settled(residual)) return NULL;
    size_t at = bits->pending_count;
    while (at && g_array_index(bits->pending, PendingLayer, at - 1).residual != residual) at--;
    if (at == 0 || g_array_index(bits->pending, PendingLayer, at - 1).pauses != bits->pauses) {
        if (bits->pending_count == bits->pending->len)
            g_array_append_val(bits->pending, ((PendingLayer){.states = layers_new_set(bits)}));
        g_array_index(bits->pending, PendingLayer, bits->pending_count).residual = residual;
        g_array_index(bits->pending, PendingLayer, bits->pending_count).pauses = bits->pauses;
        at = ++bits->pending_count;
    }
    const bool mentioned =
        residual_frames(bits->space.query.solver->store, residual) & frame_set_of(bits->frame);
    return mentioned ? &g_array_index(bits->pending, PendingLayer, at - 1).states : NULL;
}

/* Whether the states are wanted only for a preimage, which then has them. */
static bool fills_preimage(const BitBeliefs *bits, Bits states, Residual left) {
    const Preimage *preimage = bits->preimage;
    if (preimage && (left == preimage->residual) == preimage->leaves) bitset_unite(preimage->states, states);
    return preimage;
}

typedef struct Cut {
    BitBeliefs *bits;
    int reading;
    State sample;
    BitSet *part; /* the states that agree with the sample so far */
    bool *needs_action;
} Cut;

static bool test_sample(const void *context, const Atom *atom) {
    const Cut *cut = context;
    *cut->needs_action |= cut->reading == READ_STATE && atom->acting & frame_set_of(cut->bits->frame);
    if (*cut->needs_action) return false;
    const bool value = masks_test(cut->bits->masks, atom, cut->reading, cut->sample);
    masks_keep(cut->bits->masks, atom, cut->reading, value, cut->part);
    return value;
}

static void step_state(BitBeliefs *bits, Residual residual, State state) {
    JointMove *move = bits->space.move;
    const size_t count = machine_moves(bits->machine, state, bits->moves);
    work_spend(&bits->space.query.solver->work, count * STEP_NANOSECONDS);
    for (size_t i = 0; i < count; i++) {
        const Step step = bits->moves[i];
        move->tried.steps[bits->frame] = step;
        const Residual left_over = joint_move_progress(move, residual);
        const Bits one = {&(BitWord){1ULL << state % 64}, state / 64, state / 64 + 1};
        BitSet *pending = fills_preimage(bits, one, left_over) ? NULL : pending_states(bits, left_over);
        if (pending) bitset_add(pending, step.to);
    }
}

static void step_part(BitBeliefs *bits, Residual residual, Bits states, int reading);

static void step_by_action(BitBeliefs *bits, Residual residual, Bits states) {
    const Terrain *terrain = bits->machine->terrain;
    if (bits_count(states) * STEP_NANOSECONDS <= 2 * part_nanoseconds(states)) {
        FOR_EACH_BIT(state, states) step_state(bits, residual, state);
        return;
    }
    for (size_t m = 0; terrain && m < terrain->move_count; m++) {
        BitSet *able = borrow_copy(bits, states);
        bitset_intersect(able, image_domain(bits->image, m));
        step_part(bits, residual, bitset_bits(able), (int)m);
        give_back(bits, able);
    }
    BitSet *others = borrow_copy(bits, states);
    bitset_subtract(others, image_domain(bits->image, ANY_MOVE));
    const Bits irregular = bitset_bits(others);
    FOR_EACH_BIT(state, irregular) step_state(bits, residual, state);
    give_back(bits, others);
}

static void step_part(BitBeliefs *bits, Residual residual, Bits states, int reading) {
    Solver *solver = bits->space.query.solver;
    BitSet *left = borrow_copy(bits, states);
    while (!bitset_is_empty(left) && !bits->decided && !solver_stopped(solver)) {
        bool needs_action = false;
        const Bits all = bitset_bits(left);
        const Cut cut = {.bits = bits,
                         .reading = reading,
                         .sample = bits_next(all, 0),
                         .part = borrow_copy(bits, all),
                         .needs_action = &needs_action};
        const Residual left_over = residual_step(solver->store, residual, test_sample, &cut);
        const Bits part = bitset_bits(cut.part);
        BitSet *pending =
            needs_action || fills_preimage(bits, part, left_over) ? NULL : pending_states(bits, left_over);
        if (needs_action)
            step_by_action(bits, residual, part);
        else if (pending && reading == READ_STATE)
            image_add(bits->image, part, pending);
        else if (pending)
            image_add_by(bits->image, reading, part, pending);
        bitset_subtract(left, part);
        give_back(bits, cut.part);
    }
    give_back(bits, left);
}

static void drop_sure(BitBeliefs *bits, Residual state, bool value, BitSet *states);

/* Leaves the states in which the state formula surely has that value at the next step. No action is known
 * yet. */
static void keep_sure(BitBeliefs *bits, Residual state, bool value, BitSet *states) {
    const ResidualNode *node = residual_node(bits->space.query.solver->store, state);
    if (node->atom && !node->atom->acting) {
        masks_keep(bits->masks, node->atom, READ_NEXT_STATE, node->negated ? !value : value, states);
    } else if (node->count == 0) {
        if (state != (value ? RESIDUAL_NOW : RESIDUAL_FAILED)) bitset_remove_all(states);
    } else if (node->kind == (value ? NODE_AND : NODE_OR)) {
        for (size_t i = 0; i < node->count; i++) keep_sure(bits, node->parts[i], value, states);
    } else {
        BitSet *unsure = borrow_copy(bits, bitset_bits(states));
        for (size_t i = 0; i < node->count; i++) drop_sure(bits, node->parts[i], value, unsure);
        bitset_subtract(states, bitset_bits(unsure));
        give_back(bits, unsure);
    }
}

/* Leaves the others. */
static void drop_sure(BitBeliefs *bits, Residual state, bool value, BitSet *states) {
    const ResidualNode *node = residual_node(bits->space.query.solver->store, state);
    if (node->atom && !node->atom->acting) {
        keep_sure(bits, state, !value, states);
    } else if (node->kind == (value ? NODE_OR : NODE_AND)) {
        for (size_t i = 0; i < node->count; i++) drop_sure(bits, node->parts[i], value, states);
    } else if (node->count || state == (value ? RESIDUAL_NOW : RESIDUAL_FAILED)) {
        BitSet *sure = borrow_copy(bits, bitset_bits(states));
        keep_sure(bits, state, value, sure);
        bitset_subtract(states, bitset_bits(sure));
        give_back(bits, sure);
    }
}

/* As joint_move_look_ahead, for every state of a layer. A sweep needs each state up to the last step. */
static void look_ahead(BitBeliefs *bits, PendingLayer *pending) {
    Residuals *store = bits->space.query.solver->store;
    const bool sweeps = bits->space.query.sweeps;
    if (bitset_is_empty(&pending->states)) {
        const Residual seen = joint_move_look_ahead(bits->space.move, pending->residual);
        if (seen == bits->decisive) decide_by(bits, pending->residual, NO_STATE);
        if (!sweeps || seen == RESIDUAL_FAILED) pending->residual = seen;
        return;
    }
    const Residual survival = residual_survives_if(store, pending->residual);
    if (!sweeps && survival != RESIDUAL_NOW) {
        BitSet *doomed = borrow_copy(bits, bitset_bits(&pending->states));
        keep_sure(bits, survival, false, doomed);
        if (!bitset_is_empty(doomed)) decide_by(bits, pending->residual, bits_next(bitset_bits(doomed), 0));
        give_back(bits, doomed);
    }
    if (sweeps)
        drop_sure(bits, survival, false, &pending->states);
    else
        drop_sure(bits, residual_done_if(store, pending->residual), true, &pending->states);
    if (bitset_is_empty(&pending->states)) pending->residual = bits->needless;
}

static int64_t distance_to_cell(const Terrain *terrain, State state, Cell to) {
    return grid_distance(terrain->grid, terrain_cell(terrain, state), to);
}

/* Keeps the states that are nearly as close to the first leading trace as the closest is. One that is on that
 * trace's cell is kept alone, since it can mostly go on copying it. */
static void keep_nearest(BitBeliefs *bits, BitSet *states) {
    Solver *solver = bits->space.query.solver;
    const Frame leader = bits->space.query.blocks[0].frames[0];
    if (bits->space.move->next[leader].to == NO_STATE) return;
    const Cell cell = (Cell)joint_move_read_next(bits->space.move, VAR_POS, leader);
    BitSet *copy = borrow_copy(bits, bitset_bits(states));
    const Bits all = bitset_bits(copy);
    int64_t nearest = INT32_MAX;
    FOR_EACH_BIT(state, all) nearest = MIN(nearest, distance_to_cell(bits->machine->terrain, state, cell));
    const int64_t farthest = nearest ? nearest + (int64_t)solver_tuning(solver)->near_simulation_slack : 0;
    bitset_remove_all(states);
    FOR_EACH_BIT(state, all) {
        work_spend(&solver->work, STATE_NANOSECONDS);
        if (distance_to_cell(bits->machine->terrain, state, cell) <= farthest) bitset_add(states, state);
    }
    give_back(bits, copy);
}

static Belief finish(BitBeliefs *bits) {
    for (size_t i = 0; i < bits->pending_count && !bits->decided; i++) {
        PendingLayer *pending = &g_array_index(bits->pending, PendingLayer, i);
        if (solver_tuning(bits->space.query.solver)->search_look_ahead) look_ahead(bits, pending);
        if (bits->space.query.keeps_near) keep_nearest(bits, &pending->states);
    }
    return layers_gather(bits);
}

Belief layers_start(BeliefSpace *space) {
    BitBeliefs *bits = (BitBeliefs *)space;
    const Machine *machine = bits->machine;
    BitSet *pending = pending_states(bits, space->query.body);
    for (size_t i = 0; pending && i < machine->initial_count; i++) bitset_add(pending, machine->initial[i]);
    return finish(bits);
}

static void step_layer(BitBeliefs *bits, Residual residual, Bits states) {
    if (bits->decided) return;
    if (states.end)
        step_part(bits, residual, states, READ_STATE);
    else
        pending_states(bits, joint_move_progress(bits->space.move, residual));
}

/* A case that has just been stepped may also read the same step of the leading trace again, with one more
 * pause. */
Belief layers_step_afresh(BitBeliefs *bits, Belief belief) {
    size_t count, stepped = 0;
    const BeliefLayer *layer = layers_of(bits, belief, &count);
    for (; bits->pauses <= bits->space.query.pauses && (count || stepped < bits->pending_count);
         bits->pauses++) {
        for (const size_t end = bits->pending_count; stepped < end; stepped++) {
            PendingLayer *pending = &g_array_index(bits->pending, PendingLayer, stepped);
            step_layer(bits, pending->residual, bitset_bits(&pending->states));
        }
        for (; count && layer->pauses == bits->pauses; count--, layer++)
            step_layer(bits, layer->residual, layer_states(bits, *layer));
    }
    bits->pauses = 0;
    return finish(bits);
}

/* Most moves of the leading traces look alike to the formula, so each step is remembered. */
Belief layers_step(BeliefSpace *space, Belief belief) {
    BitBeliefs *bits = (BitBeliefs *)space;
    if (space->query.keeps_near) return layers_step_afresh(bits, belief);
    const Residuals *store = space->query.solver->store;
    size_t count;
    const BeliefLayer *layer = layers_of(bits, belief, &count);
    GArray *key = g_array_append_val(g_array_set_size(bits->key, 0), (Value){belief});
    for (uint32_t id = 0; id < residuals_atom_count(store); id++) {
        size_t i = 0;
        while (i < count && !residual_may_read(store, layer[i].residual, residuals_atom(store, id))) i++;
        if (i < count) masks_note_reads(bits->masks, residuals_atom(store, id), key);
    }
    Belief *next;
    if (!interner_recall(&bits->steps, (uint32_t *)key->data, 2 * (size_t)key->len, &next))
        *next = layers_step_afresh(bits, belief);
    return *next;
}

void layer_add_preimage(BitBeliefs *bits, BeliefLayer layer, const Preimage *preimage) {
    bits->preimage = preimage;
    step_part(bits, layer.residual, layer_states(bits, layer), READ_STATE);
    bits->preimage = NULL;
}
