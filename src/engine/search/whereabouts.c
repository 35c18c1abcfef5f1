#include "engine/search/whereabouts.h"

#include "engine/residual/node.h"

static bool has_action(const Terrain *terrain, Symbol action) {
    for (size_t i = 0; i < terrain->move_count; i++)
        if (terrain->moves[i].action == action) return true;
    return false;
}

/* Whether, in every state, the follower has whatever action the leader may take. */
static bool can_copy(const Solver *solver, Frame copying, Frame copied) {
    const Terrain *follower = solver_machine(solver, copying)->terrain;
    const Terrain *leader = solver_machine(solver, copied)->terrain;
    if (!follower || !leader || follower->blocked == BLOCKED_FORBID) return false;
    for (size_t i = 0; i < leader->move_count; i++)
        if (!has_action(follower, leader->moves[i].action)) return false;
    return leader->blocked != BLOCKED_FORBID || has_action(follower, solver->stay);
}

static bool block_has(const Block *block, Frame frame) {
    for (size_t i = 0; i < block->count; i++)
        if (block->frames[i] == frame) return true;
    return false;
}

static bool is_action(const Expr *expr) { return expr->op == EXPR_VAR && expr->variable == VAR_ACTION; }

/* A universal trace that can always copy a leading one's action is driven by it: that is one of its runs, so
 * a bound for that run is a bound for the whole. */
static void assume_copying(Whereabouts *where, const Query *query, Frame follower) {
    const Solver *solver = where->solver;
    for (uint32_t id = 0; id < residuals_atom_count(solver->store); id++) {
        const Expr *expr = residuals_atom(solver->store, id)->expr;
        if (expr->op != EXPR_EQ || !is_action(expr->args[0]) || !is_action(expr->args[1])) continue;
        if (expr->args[0]->frame != follower && expr->args[1]->frame != follower) continue;
        const Frame leader = expr->args[expr->args[0]->frame == follower]->frame;
        where->assumed[id] = block_has(&query->blocks[0], leader) && can_copy(solver, follower, leader);
        if (where->assumed[id]) return;
    }
}

void whereabouts_init(Whereabouts *where, const Query *query) {
    Solver *solver = query->solver;
    *where = (Whereabouts){.solver = solver,
                           .assumed = g_new0(bool, residuals_atom_count(solver->store)),
                           .answers = g_array_new(false, true, sizeof(StateSet))};
    interner_init(&where->questions);
    if (query->block_count < 2 || query->sweeps || solver->problem->spec->timing.present) return;
    for (size_t i = 0; i < query->blocks[1].count; i++)
        assume_copying(where, query, query->blocks[1].frames[i]);
}

void whereabouts_clear(Whereabouts *where) {
    g_free(where->assumed);
    interner_clear(&where->questions);
    g_array_unref(where->answers);
}

static Truth assumption(const void *context, const Atom *atom) {
    const Whereabouts *where = context;
    return where->assumed[atom->id] ? TRUTH_TRUE : TRUTH_UNKNOWN;
}

bool whereabouts_possible(const Whereabouts *where, Residual state) {
    return residual_truth(where->solver->store, state, assumption, where) != TRUTH_FALSE;
}

static StateSet find_when(Whereabouts *where, Residual state, Frame frame) {
    Atlas *atlas = where->solver->atlas;
    const Node *node = residual_node(where->solver->store, state);
    if (!whereabouts_possible(where, state)) return SET_EMPTY;
    if (!(node->frames & frame_set_of(frame))) return SET_ALL;
    if (node->kind == NODE_LITERAL) {
        const Atom *atom = node_atom(where->solver->store, node);
        const bool own = frame_set_is_only(atom->frames, frame) && !atom->acting;
        return own ? atlas_atom(atlas, atom, frame, node->detail % 2 == 0) : SET_ALL;
    }
    StateSet set = node->kind == NODE_AND ? SET_ALL : SET_EMPTY;
    for (size_t i = 0; i < node->count; i++) {
        const StateSet part = whereabouts_when(where, node->parts[i], frame);
        set = (node->kind == NODE_AND ? atlas_intersection : atlas_union)(atlas, frame, set, part);
    }
    return set;
}

StateSet whereabouts_when(Whereabouts *where, Residual state, Frame frame) {
    if (state <= RESIDUAL_NOW) return state == RESIDUAL_FAILED ? SET_EMPTY : SET_ALL;
    const uint32_t number = interner_add(&where->questions, (uint32_t[]){state, frame}, 2);
    if (number == where->answers->len) {
        g_array_set_size(where->answers, number + 1);
        const StateSet set = find_when(where, state, frame);
        g_array_index(where->answers, StateSet, number) = set;
    }
    return g_array_index(where->answers, StateSet, number);
}

/* It ends where every part that surely comes last does, and where some part that may come last does. */
static StateSet end_of_conjunction(Whereabouts *where, const Node *node, Frame frame) {
    Atlas *atlas = where->solver->atlas;
    StateSet surely = SET_ALL, maybe = SET_EMPTY;
    for (size_t i = 0; i < node->count; i++) {
        const Node *part = residual_node(where->solver->store, node->parts[i]);
        if (part->latest < node->earliest) continue;
        const StateSet end = whereabouts_at_end(where, node->parts[i], frame);
        if (part->earliest >= node->latest) surely = atlas_intersection(atlas, frame, surely, end);
        maybe = atlas_union(atlas, frame, maybe, end);
    }
    return atlas_intersection(atlas, frame, surely, maybe);
}

StateSet whereabouts_at_end(Whereabouts *where, Residual residual, Frame frame) {
    const Node *node = residual_node(where->solver->store, residual);
    if (node->is_state) return whereabouts_when(where, residual, frame);
    if (!(node->frames & frame_set_of(frame))) return SET_ALL;
    StateSet set = SET_EMPTY;
    switch (node->kind) {
    case NODE_AND: return end_of_conjunction(where, node, frame);
    case NODE_OR:
    case NODE_WINDOW:
        for (size_t i = 0; i < node->count; i++)
            set = atlas_union(where->solver->atlas, frame, set,
                              whereabouts_at_end(where, node->parts[i], frame));
        return set;
    case NODE_CONCAT: return whereabouts_at_end(where, node->parts[1], frame);
    case NODE_FAILS: return SET_ALL;
    default: return whereabouts_at_end(where, node->parts[0], frame);
    }
}
