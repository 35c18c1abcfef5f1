#include "engine/search/bit_belief/atom_masks.h"

#include "engine/core/atom_classes.h"
#include "engine/core/ties.h"

enum { TEST_NANOSECONDS = 32, ROW_NANOSECONDS = 8, KEY_BYTES = 64 };

typedef struct Read {
    VariableId variable;
    Frame frame;
} Read;

typedef struct Usage {
    GArray *reads; /* of the leading traces */
    bool reads_state;
    BitSet starts; /* of the runs of states that it cannot tell apart */
    bool has_ring;
    Ring ring;
    Frame centre; /* of the ring */
} Usage;

struct AtomMasks {
    Arena *arena;
    JointMove *move;
    Frame frame;
    const Machine *machine;
    Usage *usages; /* by atom */
    size_t words;  /* of a set of states */
    /* An atom and the values that it reads -> the states that are known, and then those where it is true. */
    Interner masks;
    GArray *key;
    BitSet ring; /* scratch */
};

AtomMasks *masks_new(Arena *arena, JointMove *move, Frame frame) {
    const Machine *machine = solver_machine(move->solver, frame);
    AtomMasks *masks = ARENA_NEW(arena, AtomMasks, 1);
    *masks = (AtomMasks){.arena = arena,
                         .move = move,
                         .frame = frame,
                         .machine = machine,
                         .usages = ARENA_NEW(arena, Usage, residuals_atom_count(move->solver->store)),
                         .words = bits_words_for(machine->state_count),
                         .key = arena_array(arena, sizeof(Value))};
    interner_init_in(arena, &masks->masks, 2 * masks->words * sizeof(BitWord));
    bitset_init_in(arena, &masks->ring, machine->state_count);
    return masks;
}

static void note_usage(const AtomMasks *masks, const Expr *expr, Usage *usage) {
    if (expr->op == EXPR_VAR && expr->frame == masks->frame)
        usage->reads_state |= expr->variable != VAR_ACTION;
    else if (expr->op == EXPR_VAR)
        g_array_append_val(usage->reads, ((Read){expr->variable, expr->frame}));
    for (size_t i = 0; i < expr->count; i++) {
        note_usage(masks, expr->args[i], usage);
        const Frame frame = expr->args[i]->frame;
        if (expr->op == EXPR_APART && frame != masks->frame)
            g_array_append_vals(usage->reads, ((Read[]){{VAR_PASSAGE, frame}, {VAR_ORIGIN, frame}}), 2);
    }
}

static const Usage *usage_of(AtomMasks *masks, const Atom *atom) {
    Usage *usage = &masks->usages[atom->id];
    if (!usage->reads) {
        usage->reads = arena_array(masks->arena, sizeof(Read));
        note_usage(masks, atom->expr, usage);
        usage->has_ring = usage->reads_state && masks->machine->terrain &&
                          solver_tuning(masks->move->solver)->search_rings &&
                          ring_of(atom->expr, &usage->ring);
        usage->centre = frame_set_first(atom->frames & ~frame_set_of(masks->frame));
        bitset_init_in(masks->arena, &usage->starts, masks->machine->state_count + 1);
        atom_mark_changes(masks->machine, atom->expr, masks->frame, &usage->starts);
    }
    return usage;
}

static Value read_value(const AtomMasks *masks, Read read, int reading) {
    return reading == READ_NEXT_STATE ? joint_move_read_next(masks->move, read.variable, read.frame)
                                      : joint_step_read(&masks->move->shown, read.variable, read.frame);
}

bool masks_test(AtomMasks *masks, const Atom *atom, int reading, State state) {
    const Terrain *terrain = masks->machine->terrain;
    Step *step = &masks->move->tried.steps[masks->frame];
    *step = (Step){.state = state, .to = state};
    if (reading >= 0)
        terrain_take(terrain, state, terrain_cell(terrain, state),
                     &terrain_transitions(terrain, terrain_mode(terrain, state),
                                          terrain_cell(terrain, state))[reading],
                     step);
    work_spend(&masks->move->solver->work, TEST_NANOSECONDS);
    return reading == READ_NEXT_STATE ? expr_evaluate(atom->expr, joint_move_read_next, masks->move)
                                      : joint_step_evaluate(&masks->move->shown, atom->expr);
}

static BitWord *mask_for(AtomMasks *masks, const Atom *atom, int reading) {
    const size_t bytes = masks->masks.value_size;
    if (masks->masks.count * (bytes + KEY_BYTES) > solver_tuning(masks->move->solver)->most_mask_bytes) {
        interner_clear(&masks->masks);
        masks->masks = interner_new(bytes);
    }
    const GArray *reads = usage_of(masks, atom)->reads;
    Value *key = (Value *)g_array_set_size(masks->key, reads->len + 1)->data;
    const bool acts = atom->acting & frame_set_of(masks->frame);
    key[0] = (Value)atom->id * (MOST_TERRAIN_MOVES + 1) + (acts ? reading + 1 : 0);
    for (guint i = 0; i < reads->len; i++)
        key[i + 1] = read_value(masks, g_array_index(reads, Read, i), reading);
    return interner_value(&masks->masks,
                          interner_add(&masks->masks, (uint32_t *)key, 2 * (size_t)masks->key->len));
}

void masks_note_reads(AtomMasks *masks, const Atom *atom, GArray *values) {
    if (!(atom->frames & frame_set_of(masks->frame))) {
        const Value truths = 2 * joint_step_evaluate(&masks->move->shown, atom->expr) +
                             (!atom->acting && expr_evaluate(atom->expr, joint_move_read_next, masks->move));
        g_array_append_val(values, truths);
        return;
    }
    const GArray *reads = usage_of(masks, atom)->reads;
    for (guint i = 0; i < reads->len; i++) {
        const Read read = g_array_index(reads, Read, i);
        const Value both[] = {read_value(masks, read, READ_STATE),
                              atom->acting ? 0 : read_value(masks, read, READ_NEXT_STATE)};
        g_array_append_vals(values, both, G_N_ELEMENTS(both));
    }
}

/* The bits of a word that are in one run with `bit`. */
static BitWord run_around(BitWord starts, unsigned bit) {
    const BitWord up_to = ~0ULL >> (63 - bit), later = starts & ~up_to;
    return ~0ULL << (63 - __builtin_clzll((starts & up_to) | 1)) & ((later & -later) - 1);
}

static void fill(AtomMasks *masks, const Atom *atom, int reading, Bits states, BitWord *known) {
    BitWord *truth = known + masks->words;
    const BitWord *starts = usage_of(masks, atom)->starts.words;
    for (size_t i = states.first; i < states.end; i++)
        for (BitWord fresh; (fresh = states.words[i - states.first] & ~known[i]);) {
            const unsigned bit = __builtin_ctzll(fresh);
            const BitWord run = run_around(starts[i], bit);
            truth[i] |= masks_test(masks, atom, reading, 64 * i + bit) ? run : 0;
            known[i] |= run;
        }
}

/* Fills `masks->ring`, at least in the rows that `states` has. */
static void draw_ring(AtomMasks *masks, Cell centre, ValueRange distances, Bits states) {
    const Terrain *terrain = masks->machine->terrain;
    const Grid *grid = terrain->grid;
    const State first = bits_next(states, 0), last = bits_last(states);
    const Value x = grid_x(grid, centre), y = grid_y(grid, centre);
    for (GridMode mode = terrain_mode(terrain, first); mode <= terrain_mode(terrain, last); mode++) {
        const State base = terrain_state(terrain, 0, mode);
        const Value top = MAX(y - distances.most, first > base ? grid_y(grid, first - base) : 0);
        const Value bottom = MIN(y + distances.most, MIN(grid_y(grid, last - base), grid->height - 1));
        for (Value row = top; row <= bottom; row++) {
            const Value outer = distances.most - ABS(row - y), inner = MAX(distances.least - ABS(row - y), 0);
            const Value left = MAX(x - outer, 0), right = MIN(x + outer, grid->width - 1);
            const State start = base + grid_cell(grid, 0, (int)row);
            if (left <= x - inner) bitset_add_run(&masks->ring, start + (State)left, x - inner - left + 1);
            if (x + inner <= right)
                bitset_add_run(&masks->ring, start + (State)(x + inner), right - x - inner + 1);
            work_spend(&masks->move->solver->work, ROW_NANOSECONDS);
        }
    }
}

static void keep_by_ring(AtomMasks *masks, const Atom *atom, int reading, bool value, BitSet *states) {
    const Usage *usage = usage_of(masks, atom);
    const Cell centre = (Cell)read_value(masks, (Read){VAR_POS, usage->centre}, reading);
    draw_ring(masks, centre, usage->ring.distances, bitset_bits(states));
    const Bits ring = bitset_bits(&masks->ring);
    if (!usage->ring.is_exact) FOR_EACH_BIT(state, ring) {
            if (!bitset_has(states, state) || masks_test(masks, atom, reading, state) == usage->ring.usual)
                bitset_remove(&masks->ring, state);
        }
    (value == usage->ring.usual ? bitset_subtract : bitset_intersect)(states, bitset_bits(&masks->ring));
    bitset_remove_all(&masks->ring);
}

void masks_keep(AtomMasks *masks, const Atom *atom, int reading, bool value, BitSet *states) {
    const Bits bits = bitset_bits(states);
    if (bits.first == bits.end) return;
    if (!usage_of(masks, atom)->reads_state) {
        if (masks_test(masks, atom, reading, bits_next(bits, 0)) != value) bitset_remove_all(states);
        return;
    }
    if (usage_of(masks, atom)->has_ring) {
        keep_by_ring(masks, atom, reading, value, states);
        return;
    }
    BitWord *known = mask_for(masks, atom, reading), *truth = known + masks->words;
    const size_t count = bits.end - bits.first;
    if (words_outside(bits.words, known + bits.first, count)) fill(masks, atom, reading, bits, known);
    words_keep(states->words + bits.first, truth + bits.first, value, count);
}
