/* Splitting. The step at which `&`, `|`, `by` or `while` is done only rises, or only falls, with that of a
 * part. So a part whose traces occur nowhere else is solved alone, and becomes a clock. */
#include "engine/search/decide.h"

#include "engine/residual/node.h"
#include "engine/search/stretches.h"

typedef struct Split {
    Solver *solver;
    size_t length; /* the longest that a part's counterexample needs */
} Split;

static bool is_race(const Node *node) { return node->kind == NODE_BY || node->kind == NODE_BEFORE; }
static bool is_junction(const Node *node) { return node->kind == NODE_AND || node->kind == NODE_OR; }

/* Whether that part starts with the whole, and is read once. */
static bool starts_with_whole(const Node *node, size_t part) {
    return is_junction(node) || is_race(node) || node->kind == NODE_FAILS ||
           (node->kind == NODE_WHILE && part == 0);
}

static Residual settle_literal(const Solver *solver, Residual literal) {
    const Node *node = residual_node(solver->store, literal);
    const Atom *atom = node_atom(solver->store, node);
    const Frame frame = __builtin_ctzll(atom->frames | frame_set_of(63));
    if (atom->acting || !frame_set_is_only(atom->frames, frame)) return literal;
    const Machine *machine = solver_machine(solver, frame);
    const Value value = state_value(machine, atom->expr, machine->initial[0]);
    for (size_t i = 1; i < machine->initial_count; i++)
        if (state_value(machine, atom->expr, machine->initial[i]) != value) return literal;
    return value != node->detail % 2 ? RESIDUAL_NOW : RESIDUAL_FAILED;
}

/* Removes what is said of step 0 and is the same for every initial state, so that it ties no traces. */
static Residual settle_start(Solver *solver, Residual residual) {
    const Node *node = residual_node(solver->store, residual);
    solver->ticks++;
    if (node->kind == NODE_LITERAL) return settle_literal(solver, residual);
    if (!starts_with_whole(node, 0) || solver_stopped(solver)) return residual;
    PARTS_BUFFER(parts, node->count);
    for (size_t i = 0; i < node->count; i++)
        parts[i] = starts_with_whole(node, i) ? settle_start(solver, node->parts[i]) : node->parts[i];
    return node_make(solver->store, node->kind, 0, 0, parts, node->count);
}

static Residual split_within(Split *split, Request request, FrameSet outside);

static Residual solve_part(Split *split, Request request) {
    request.whole = false;
    request.body = split_within(split, request, 0);
    const Answer answer = decide(split->solver, request);
    split->length = MAX(split->length, answer.length);
    return residual_clock(split->solver->store, answer.done);
}

/* The traces that the parts tie, directly or not, to those of part `first`. */
static FrameSet group_of(const Residuals *store, const Node *node, size_t first) {
    FrameSet group = residual_frames(store, node->parts[first]), before = 0;
    while (group != before) {
        before = group;
        for (size_t i = 0; i < node->count; i++)
            if (residual_frames(store, node->parts[i]) & group)
                group |= residual_frames(store, node->parts[i]);
    }
    return group;
}

/* A junction with one group of its parts solved, or as it was if there is none to solve. */
static Residual solve_group(Split *split, Request request, FrameSet outside) {
    Residuals *store = split->solver->store;
    const Node *node = residual_node(store, request.body);
    FrameSet tried = 0;
    for (size_t first = 0; is_junction(node) && first < node->count; first++) {
        if (!(residual_frames(store, node->parts[first]) & ~tried)) continue;
        const FrameSet group = group_of(store, node, first);
        tried |= group;
        if (group == node->frames || group & outside) continue;
        PARTS_BUFFER(parts, node->count);
        size_t own = 0, others = node->count;
        for (size_t i = 0; i < node->count; i++)
            parts[residual_frames(store, node->parts[i]) & group ? own++ : --others] = node->parts[i];
        request.body = node_make(store, node->kind, 0, 0, parts, own);
        parts[own - 1] = solve_part(split, request);
        return node_make(store, node->kind, 0, 0, parts + own - 1, node->count - own + 1);
    }
    return request.body;
}

/* Solves every proper part that shares no trace with the rest of it, nor with `outside`. */
static Residual split_within(Split *split, Request request, FrameSet outside) {
    Residuals *store = split->solver->store;
    for (Residual before = RESIDUAL_DONE; request.body != before && !solver_stopped(split->solver);)
        before = request.body, request.body = solve_group(split, request, outside);
    const Node *node = residual_node(store, request.body);
    if (!(node->frames & ~outside) || !starts_with_whole(node, 0)) return request.body;
    FrameSet seen = 0, shared = outside;
    PARTS_BUFFER(parts, node->count);
    for (size_t i = 0; i < node->count; i++) {
        parts[i] = node->parts[i];
        shared |= seen & residual_frames(store, parts[i]);
        seen |= residual_frames(store, parts[i]);
    }
    for (size_t i = node->count; i-- && !solver_stopped(split->solver);) {
        const FrameSet frames = residual_frames(store, parts[i]);
        if (!starts_with_whole(node, i) || !frames) continue;
        const bool opposes = node->kind == NODE_FAILS || (is_race(node) && i == 1);
        const Request part = {parts[i], request.opposed != opposes,
                              request.exact || is_race(node) || node->kind == NODE_WHILE, false};
        const bool closed = !(frames & shared) && frames != node->frames;
        parts[i] = closed ? solve_part(split, part) : split_within(split, part, shared);
    }
    return node_make(store, node->kind, 0, 0, parts, node->count);
}

Answer decide_in_parts(Solver *solver, Request request) {
    if (!solver->rules->splitting || solver->problem->spec->timing.present) return decide(solver, request);
    Split split = {solver, 0};
    request.body = settle_start(solver, request.body);
    request.body = split_within(&split, request, 0);
    Answer answer = decide(solver, request);
    answer.length = MAX(answer.length, split.length);
    return answer;
}
