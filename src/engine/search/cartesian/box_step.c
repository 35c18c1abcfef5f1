#include "engine/search/cartesian/box_step.h"

#include "engine/heuristic/projection.h"
#include "engine/progression/node.h"
#include "engine/search/cartesian/arc_consistency.h"

enum { BRANCH_NANOSECONDS = 64, CLASS_NANOSECONDS = 8, MOST_SPLITTERS = 3, MOST_SPLIT_CLASSES = 64 };

typedef struct Splitter {
    const Atom *atom;
    const Side *side;
    BitSet *room;
} Splitter;

struct BoxStepper {
    Arena *arena;
    Solver *solver;
    Projection *projection;
    Arcs *arcs;
    Truth *values;  /* by atom, in the current branch */
    Literal *ties;  /* those of its literals that are arcs */
    BitSet **rooms; /* by the depth of a branch, or NULL */
    Splitter splitters[MOST_SPLITTERS];
    size_t splitter_count;
    Residual residual;
    const PartVisitor *visitor;
};

BoxStepper *box_stepper_new(Arena *arena, Solver *solver) {
    const size_t atoms = residuals_atom_count(solver->store);
    BoxStepper *stepper = ARENA_NEW(arena, BoxStepper, 1);
    *stepper = (BoxStepper){
        .arena = arena,
        .solver = solver,
        .projection = projection_new(arena, solver->store, solver->distances, solver->problem->machines),
        .arcs = arcs_new(arena, solver),
        .values = ARENA_NEW(arena, Truth, atoms),
        .ties = ARENA_NEW(arena, Literal, atoms),
        .rooms = ARENA_NEW(arena, BitSet *, atoms + 1)};
    for (size_t i = 0; i < atoms; i++) stepper->values[i] = TRUTH_UNKNOWN;
    return stepper;
}

bool box_stepper_partition(BoxStepper *stepper, Residual body) {
    const Residuals *store = stepper->solver->store;
    for (uint32_t id = 0; id < residuals_atom_count(store) && stepper->splitter_count < MOST_SPLITTERS;
         id++) {
        const Atom *atom = residuals_atom(store, id);
        const Side *side = residual_may_read(store, body, atom) && atom_is_arc(atom)
                               ? arcs_first_side(stepper->arcs, atom)
                               : NULL;
        if (side && side->count <= MOST_SPLIT_CLASSES)
            stepper->splitters[stepper->splitter_count++] =
                (Splitter){atom, side, box_room_new(stepper->arena, stepper->solver)};
    }
    return stepper->splitter_count;
}

uint32_t box_partition_of(const BoxStepper *stepper, Residual residual, const Step *steps) {
    uint32_t partition = 0;
    for (const Splitter *splitter = stepper->splitters;
         splitter < stepper->splitters + stepper->splitter_count; splitter++) {
        if (!residual_may_read(stepper->solver->store, residual, splitter->atom)) continue;
        const Side *side = splitter->side;
        const State state =
            machine_abstract_state(solver_machine(stepper->solver, side->frame), steps[side->frame].state);
        uint32_t class = 0;
        while (!bits_has(side->members[class], state)) class ++;
        partition = partition * MOST_SPLIT_CLASSES + class;
    }
    return partition;
}

typedef struct Reading {
    const Truth *values;
    const Atom **open; /* the first that was asked for and has no value yet */
} Reading;

static bool read_atom(const void *context, const Atom *atom) {
    const Reading *reading = context;
    if (reading->values[atom->id] == TRUTH_UNKNOWN && !*reading->open) *reading->open = atom;
    return reading->values[atom->id] == TRUTH_TRUE;
}

static bool narrow_by(BoxStepper *stepper, Literal literal, Box *box) {
    Solver *solver = stepper->solver;
    if (!literal.atom || literal.atom->expr->support->count != 1) return true;
    const Frame frame = literal.atom->expr->support->frames[0];
    const StateSet set =
        project_state(stepper->projection, node_literal(solver->store, literal.atom, !literal.value), frame);
    if (set == SET_ALL || set == SET_EMPTY) return set == SET_ALL;
    return box_narrow(solver, box, frame, state_set_bits(solver->distances, set), true);
}

static void finish_part(BoxStepper *stepper, Residual rest, size_t tie_count, Box *part) {
    const PartVisitor *visitor = stepper->visitor;
    if (visitor->admits && !visitor->admits(visitor->context, rest, part)) return;
    const Residuals *store = stepper->solver->store;
    const bool is_event = residual_shape(store, rest) != residual_shape(store, stepper->residual);
    if ((is_event && !stepper->splitter_count ? arcs_revise_by_class
                                              : arcs_revise)(stepper->arcs, stepper->ties, tie_count, part))
        visitor->visit(visitor->context, rest, part);
}

/* The last literal has its value, and has yet to narrow the box. */
static void branch(BoxStepper *stepper, const Box *box, Literal last, size_t depth, size_t tie_count) {
    Solver *solver = stepper->solver;
    if (!work_charge(&solver->work, BRANCH_NANOSECONDS)) return;
    const Atom *open = NULL;
    const Residual rest =
        residual_step(solver->store, stepper->residual, read_atom, &(Reading){stepper->values, &open});
    if (!open && rest == RESIDUAL_FAILED) return;
    if (!stepper->rooms[depth]) stepper->rooms[depth] = box_room_new(stepper->arena, solver);
    Box part = box_copy(box, stepper->rooms[depth]);
    if (!narrow_by(stepper, last, &part)) return;
    if (!open) {
        finish_part(stepper, rest, tie_count, &part);
        return;
    }
    for (int value = 0; value < 2; value++) {
        stepper->values[open->id] = value ? TRUTH_TRUE : TRUTH_FALSE;
        stepper->ties[tie_count] = (Literal){open, value};
        branch(stepper, &part, (Literal){open, value}, depth + 1, tie_count + atom_is_arc(open));
    }
    stepper->values[open->id] = TRUTH_UNKNOWN;
}

static void split(BoxStepper *stepper, const Box *box, const Splitter *splitter) {
    Solver *solver = stepper->solver;
    if (splitter == stepper->splitters + stepper->splitter_count) {
        branch(stepper, box, (Literal){0}, 0, 0);
    } else if (!residual_may_read(solver->store, stepper->residual, splitter->atom)) {
        split(stepper, box, splitter + 1);
    } else {
        const Side *side = splitter->side;
        work_spend(&solver->work, side->count * CLASS_NANOSECONDS);
        for (uint32_t class = 0; class < side->count; class ++) {
            if (!bits_meet(box->sets[side->frame], side->members[class])) continue;
            Box part = box_copy(box, splitter->room);
            part.partition = box->partition * MOST_SPLIT_CLASSES + class;
            box_narrow(solver, &part, side->frame, side->members[class], true);
            split(stepper, &part, splitter + 1);
        }
    }
}

void box_each_part(BoxStepper *stepper, Residual residual, const Box *box, const PartVisitor *visitor) {
    stepper->residual = residual;
    stepper->visitor = visitor;
    split(stepper, box, stepper->splitters);
}
