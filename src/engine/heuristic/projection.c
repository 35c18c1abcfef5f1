#include "engine/heuristic/projection.h"

#include "engine/core/ties.h"
#include "engine/progression/node.h"

Projection *projection_new(Arena *arena, Residuals *store, DistanceCache *distances,
                           const Machine *const *machines) {
    Projection *projection = ARENA_NEW(arena, Projection, 1);
    *projection = (Projection){.store = store,
                               .distances = distances,
                               .machines = machines,
                               .assumed = ARENA_NEW(arena, bool, residuals_atom_count(store))};
    interner_init_in(arena, &projection->sets, sizeof(StateSet));
    return projection;
}

static bool says_it_copies(const Projection *projection, const Atom *atom, Block leading, Frame follower) {
    const Tie tie = tie_of(atom->expr);
    if (!tie.equates || tie.variable != VAR_ACTION || (tie.first != follower && tie.second != follower))
        return false;
    const Frame leader = tie.first == follower ? tie.second : tie.first;
    return block_has(leading, leader) &&
           can_copy_actions(projection->machines[follower], projection->machines[leader]);
}

void projection_assume_copying(Projection *projection, Block leading, Block universal) {
    for (size_t i = 0; i < universal.count; i++)
        for (uint32_t id = 0; id < residuals_atom_count(projection->store); id++) {
            if (!says_it_copies(projection, residuals_atom(projection->store, id), leading,
                                universal.frames[i]))
                continue;
            projection->assumed[id] = true;
            break; /* it cannot copy two */
        }
}

static Truth assumption(const void *context, const Atom *atom) {
    const Projection *projection = context;
    return projection->assumed[atom->id] ? TRUTH_TRUE : TRUTH_UNKNOWN;
}

bool projection_is_possible(const Projection *projection, Residual state) {
    return residual_truth(projection->store, state, assumption, projection) != TRUTH_FALSE;
}

static StateSet project_literal(Projection *projection, const ResidualNode *node, Frame frame) {
    if (!support_is_only(node->atom->expr->support, frame) || node->atom->acting ||
        !machine_abstraction_keeps(projection->machines[frame], node->atom->expr))
        return SET_ALL;
    const Machine *machine = projection_machine(projection, frame);
    const StateSet set = state_set_where(projection->distances, machine, node->atom->expr);
    return node->negated ? state_set_complement(projection->distances, machine, set) : set;
}

static StateSet project_junction(Projection *projection, const ResidualNode *node, Frame frame) {
    StateSet set = node->kind == NODE_AND ? SET_ALL : SET_EMPTY;
    for (size_t i = 0; i < node->count; i++) {
        const StateSet part = project_state(projection, node->parts[i], frame);
        set = node->kind == NODE_AND ? state_set_intersection(projection->distances, set, part)
                                     : state_set_union(projection->distances, set, part);
    }
    return set;
}

StateSet project_state(Projection *projection, Residual state, Frame frame) {
    if (state <= RESIDUAL_NOW) return state == RESIDUAL_FAILED ? SET_EMPTY : SET_ALL;
    StateSet *set;
    if (interner_recall(&projection->sets, WORDS(state, frame), &set)) return *set;
    const ResidualNode *node = residual_node(projection->store, state);
    if (!projection_is_possible(projection, state)) return *set = SET_EMPTY;
    if (!(node->frames & frame_set_of(frame))) return *set = SET_ALL;
    return *set = node->atom ? project_literal(projection, node, frame)
                             : project_junction(projection, node, frame);
}

/* It ends where every part that surely comes last does, and where some part that may come last does. */
static StateSet end_of_conjunction(Projection *projection, const ResidualNode *node, Frame frame) {
    StateSet surely = SET_ALL, maybe = SET_EMPTY;
    for (size_t i = 0; i < node->count; i++) {
        const ResidualNode *part = residual_node(projection->store, node->parts[i]);
        if (part->latest < node->earliest) continue;
        const StateSet end = project_end(projection, node->parts[i], frame);
        if (part->earliest >= node->latest)
            surely = state_set_intersection(projection->distances, surely, end);
        maybe = state_set_union(projection->distances, maybe, end);
    }
    return state_set_intersection(projection->distances, surely, maybe);
}

StateSet project_end(Projection *projection, Residual residual, Frame frame) {
    const ResidualNode *node = residual_node(projection->store, residual);
    if (node->is_state) return project_state(projection, residual, frame);
    if (!(node->frames & frame_set_of(frame))) return SET_ALL;
    StateSet set = SET_EMPTY;
    switch (node->kind) {
    case NODE_AND: return end_of_conjunction(projection, node, frame);
    case NODE_OR:
    case NODE_WINDOW:
        for (size_t i = 0; i < node->count; i++)
            set = state_set_union(projection->distances, set, project_end(projection, node->parts[i], frame));
        return set;
    case NODE_CONCAT: return project_end(projection, node->parts[1], frame);
    case NODE_FAILS: return SET_ALL;
    default: return project_end(projection, node->parts[0], frame);
    }
}
