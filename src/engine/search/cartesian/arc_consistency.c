#include "engine/search/cartesian/arc_consistency.h"

#include "engine/core/atom_classes.h"
#include "engine/core/ties.h"
#include "model/neighbourhood.h"

enum { MOST_CLASSES = 1024, EVALUATION_NANOSECONDS = 32, CLASS_NANOSECONDS = 8, ROW_NANOSECONDS = 8 };

typedef struct Arc {
    bool is_known, has_ring, has_classes;
    Ring ring;
    Side sides[2];
    BitSet **partners; /* for each value and class of the first side: the classes of the second; or NULL */
} Arc;

struct Arcs {
    Arena *arena;
    Solver *solver;
    Arc *arcs; /* by atom */
    Neighbourhoods *neighbourhoods;
    Interner members;
    Step *steps;
    /* Scratch, and empty between calls. */
    BitSet cells, near, present, supported;
    BitSet *states, *parts; /* by frame */
    BitSet *part_room;
};

Arcs *arcs_new(Arena *arena, Solver *solver) {
    const Grid *grid = solver->problem->model->grid;
    Arcs *arcs = ARENA_NEW(arena, Arcs, 1);
    *arcs = (Arcs){.arena = arena,
                   .solver = solver,
                   .arcs = ARENA_NEW(arena, Arc, residuals_atom_count(solver->store)),
                   .neighbourhoods = grid ? neighbourhoods_new(arena, grid) : NULL,
                   .steps = ARENA_NEW(arena, Step, solver->trace_count),
                   .states = box_room_new(arena, solver),
                   .parts = box_room_new(arena, solver),
                   .part_room = box_room_new(arena, solver)};
    interner_init_in(arena, &arcs->members, 0);
    bitset_init_in(arena, &arcs->cells, grid ? grid->cell_count : 0);
    bitset_init_in(arena, &arcs->near, grid ? grid->cell_count : 0);
    bitset_init_in(arena, &arcs->present, MOST_CLASSES);
    bitset_init_in(arena, &arcs->supported, MOST_CLASSES);
    return arcs;
}

/* Appends the largest parts that read only that trace. */
static void collect_reads(const Expr *expr, Frame frame, GPtrArray *reads) {
    if (support_is_only(expr->support, frame))
        g_ptr_array_add(reads, (void *)expr);
    else
        for (size_t i = 0; i < expr->count; i++) collect_reads(expr->args[i], frame, reads);
}

static bool find_classes(Arcs *arcs, const Expr *atom, Side *side) {
    const Machine *machine = box_machine(arcs->solver, side->frame);
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    collect_reads(atom, side->frame, reads);
    g_auto(AtomClasses) classes = {0};
    if (!machine_abstraction_keeps(solver_machine(arcs->solver, side->frame), atom) ||
        !atom_classes_init(&classes, machine, (const Expr *const *)reads->pdata, reads->len, MOST_CLASSES,
                           &arcs->solver->work))
        return false;
    side->count = classes.values.count;
    side->members = ARENA_NEW(arcs->arena, Bits, side->count);
    g_autofree BitSet *members = g_new(BitSet, side->count);
    for (size_t class = 0; class < side->count; class ++) members[class] = bitset_new(machine->state_count);
    VECTOR_EACH(const ClassInterval, interval, &classes.intervals) {
        const State first = class_interval_first(&classes, interval);
        bitset_add_run(&members[interval->class], first, interval->end - first);
    }
    for (size_t class = 0; class < side->count; class ++) {
        side->members[class] = bits_interned(&arcs->members, bitset_intern(&members[class], &arcs->members));
        box_spend(arcs->solver, bits_words_for(machine->state_count));
        bitset_clear(&members[class]);
    }
    return true;
}

static const Arc *arc_of(Arcs *arcs, const Atom *atom) {
    Arc *arc = &arcs->arcs[atom->id];
    if (arc->is_known || atom->expr->op == EXPR_APART) return arc;
    arc->is_known = true;
    for (size_t i = 0; i < 2; i++) arc->sides[i].frame = atom->expr->support->frames[i];
    arc->has_ring = arcs->neighbourhoods && ring_of(atom->expr, &arc->ring) && arc->ring.is_exact;
    arc->has_classes = !arc->has_ring && find_classes(arcs, atom->expr, &arc->sides[0]) &&
                       find_classes(arcs, atom->expr, &arc->sides[1]);
    if (arc->has_classes) arc->partners = ARENA_NEW(arcs->arena, BitSet *, 2 * arc->sides[0].count);
    return arc;
}

const Side *arcs_first_side(Arcs *arcs, const Atom *atom) {
    const Arc *arc = arc_of(arcs, atom);
    return arc->has_classes ? &arc->sides[0] : NULL;
}

static Bits partners_of(Arcs *arcs, Literal literal, uint32_t class) {
    const Arc *arc = arc_of(arcs, literal.atom);
    const Side *first = &arc->sides[0], *second = &arc->sides[1];
    BitSet **partners = &arc->partners[2 * class + literal.value];
    if (*partners) return bitset_bits(*partners);
    bitset_init_in(arcs->arena, *partners = ARENA_NEW(arcs->arena, BitSet, 1), second->count);
    const Machine *machines[MOST_BOX_TRACES] = {0};
    machines[first->frame] = box_machine(arcs->solver, first->frame);
    machines[second->frame] = box_machine(arcs->solver, second->frame);
    arcs->steps[first->frame].state = bits_next(first->members[class], 0);
    for (uint32_t other = 0; other < second->count; other++) {
        arcs->steps[second->frame].state = bits_next(second->members[other], 0);
        const JointStep sample = {.machines = machines, .steps = arcs->steps};
        if ((joint_step_evaluate(&sample, literal.atom->expr) != 0) == literal.value)
            bitset_add(*partners, other);
    }
    work_spend(&arcs->solver->work, second->count * EVALUATION_NANOSECONDS);
    return bitset_bits(*partners);
}

static bool has_class(const Arcs *arcs, const Box *box, const Side *side, uint32_t class) {
    work_spend(&arcs->solver->work, CLASS_NANOSECONDS);
    return bits_meet(box->sets[side->frame], side->members[class]);
}

static bool revise_classes(Arcs *arcs, Literal literal, Box *box) {
    const Arc *arc = arc_of(arcs, literal.atom);
    const Side *first = &arc->sides[0], *second = &arc->sides[1];
    BitSet *lost = arcs->states;
    for (uint32_t class = 0; class < second->count; class ++)
        if (has_class(arcs, box, second, class)) bitset_add(&arcs->present, class);
    const Bits present = bitset_bits(&arcs->present);
    for (uint32_t class = 0; class < first->count; class ++) {
        if (!has_class(arcs, box, first, class)) continue;
        const Bits partners = partners_of(arcs, literal, class);
        bitset_unite(&arcs->supported, partners);
        if (!bits_meet(partners, present)) bitset_unite(&lost[first->frame], first->members[class]);
    }
    FOR_EACH_BIT(class, present) {
        if (!bitset_has(&arcs->supported, class)) bitset_unite(&lost[second->frame], second->members[class]);
    }
    bool is_possible = true;
    FOR_EACH_FRAME(frame, literal.atom->frames) {
        if (!bitset_is_empty(&lost[frame]))
            is_possible &= box_narrow(arcs->solver, box, frame, bitset_bits(&lost[frame]), false);
        bitset_remove_all(&lost[frame]);
    }
    bitset_remove_all(&arcs->present);
    bitset_remove_all(&arcs->supported);
    return is_possible;
}

/* Keeps the states that are on the cells, or those that are not, and empties `cells`. */
static bool narrow_to_cells(Arcs *arcs, Box *box, Frame frame, BitSet *cells, bool inside) {
    if (!inside && bitset_is_empty(cells)) return true;
    BitSet *states = &arcs->states[frame];
    states_add_on_cells(box_machine(arcs->solver, frame), box->sets[frame], bitset_bits(cells), states);
    const bool is_possible = box_narrow(arcs->solver, box, frame, bitset_bits(states), inside);
    bitset_remove_all(states);
    bitset_remove_all(cells);
    return is_possible;
}

/* Keeps the states that have one of the other trace no nearer than the range, and one no further. */
static bool keep_at_distance(Arcs *arcs, Box *box, Frame frame, Frame other, ValueRange distances) {
    const Grid *grid = arcs->solver->problem->model->grid;
    BitSet *cells = &arcs->cells;
    cells_add_of_states(box_machine(arcs->solver, other), box->sets[other], cells);
    box_spend(arcs->solver, box->sets[other].end - box->sets[other].first);
    if (distances.least > 0) {
        const int64_t radius = MIN(distances.least - 1, grid->width + grid->height);
        cells_add_near_all(grid, bitset_bits(cells), radius, &arcs->near);
        work_spend(&arcs->solver->work, MIN(2 * radius + 1, grid->height) * ROW_NANOSECONDS);
    }
    bool is_possible = narrow_to_cells(arcs, box, frame, &arcs->near, false);
    if (is_possible && distances.most < grid->width + grid->height) {
        box_spend(arcs->solver, cells_dilate(arcs->neighbourhoods, cells, distances.most));
        is_possible = narrow_to_cells(arcs, box, frame, cells, true);
    }
    bitset_remove_all(cells);
    return is_possible;
}

/* The least range that has all the distances at which the literal is true. */
static ValueRange distances_of(Ring ring, bool value) {
    if (value != ring.usual) return ring.distances;
    if (ring.distances.least > ring.distances.most) return ALL_VALUES;
    const bool is_endless = ring.distances.most == NO_VALUE_LIMIT;
    return (ValueRange){ring.distances.least > 0 ? 0 : ring.distances.most + !is_endless,
                        is_endless ? MAX(ring.distances.least, 0) - 1 : NO_VALUE_LIMIT};
}

/* It knows only that they are in different cells. */
static bool keep_apart(Arcs *arcs, const Expr *apart, Box *box) {
    for (size_t i = 0; arcs->neighbourhoods && i < apart->count * apart->count; i++) {
        const Frame frame = apart->args[i / apart->count]->frame,
                    other = apart->args[i % apart->count]->frame;
        if (frame != other && !keep_at_distance(arcs, box, frame, other, (ValueRange){1, NO_VALUE_LIMIT}))
            return false;
    }
    return true;
}

static bool revise(Arcs *arcs, Literal literal, Box *box) {
    if (literal.atom->expr->op == EXPR_APART)
        return !literal.value || keep_apart(arcs, literal.atom->expr, box);
    const Arc *arc = arc_of(arcs, literal.atom);
    if (!arc->has_ring) return !arc->has_classes || revise_classes(arcs, literal, box);
    const ValueRange distances = distances_of(arc->ring, literal.value);
    const Frame first = arc->sides[0].frame, second = arc->sides[1].frame;
    return distances.most >= MAX(distances.least, 0) &&
           keep_at_distance(arcs, box, first, second, distances) &&
           keep_at_distance(arcs, box, second, first, distances);
}

/* There and back, which is enough for a chain of ties in any order of two. */
bool arcs_revise(Arcs *arcs, const Literal *literals, size_t count, Box *box) {
    for (size_t i = 0; i + 1 < 2 * count; i++)
        if (!revise(arcs, literals[i < count ? i : 2 * count - 2 - i], box)) return false;
    return true;
}

bool arcs_revise_by_class(Arcs *arcs, const Literal *literals, size_t count, Box *box) {
    if (!arcs_revise(arcs, literals, count, box)) return false;
    size_t at = 0;
    while (at < count && !arc_of(arcs, literals[at].atom)->has_classes) at++;
    if (at == count || count == 1) return true;
    const Side *side = &arc_of(arcs, literals[at].atom)->sides[0];
    for (uint32_t class = 0; class < side->count; class ++) {
        Box part = box_copy(box, arcs->part_room);
        if (!has_class(arcs, box, side, class) ||
            !box_narrow(arcs->solver, &part, side->frame, side->members[class], true) ||
            !revise(arcs, literals[at], &part) || !arcs_revise(arcs, literals, count, &part))
            continue;
        FOR_EACH_FRAME(frame, box->frames) bitset_unite(&arcs->parts[frame], part.sets[frame]);
    }
    bool is_possible = true;
    FOR_EACH_FRAME(frame, box->frames) {
        is_possible &= box_narrow(arcs->solver, box, frame, bitset_bits(&arcs->parts[frame]), true);
        bitset_remove_all(&arcs->parts[frame]);
    }
    return is_possible;
}
