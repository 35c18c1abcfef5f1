#include "engine/core/decompose.h"

#include "engine/progression/node.h"

typedef struct Decomposition {
    Residuals *store;
    const Work *work;
    PartSolver *solve;
    void *context;
} Decomposition;

/* Whether that part starts with the whole, and is read once. */
static bool starts_with_whole(const ResidualNode *node, size_t part) {
    return node_is_junction(node) || node_is_race(node) || node->kind == NODE_FAILS ||
           (node->kind == NODE_WHILE && part == 0);
}

static Residual solve_within(const Decomposition *job, Subproblem whole, FrameSet outside);

static Residual solve_part(const Decomposition *job, Subproblem part) {
    part.body = solve_within(job, part, 0);
    return residual_clock(job->store, job->solve(job->context, part));
}

/* The traces that the parts tie, directly or not, to those of part `first`. */
static FrameSet group_of(const Residuals *store, const ResidualNode *node, size_t first) {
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
static Residual solve_group(const Decomposition *job, Subproblem whole, FrameSet outside) {
    Residuals *store = job->store;
    const ResidualNode *node = residual_node(store, whole.body);
    FrameSet tried = 0;
    for (size_t first = 0; node_is_junction(node) && first < node->count; first++) {
        if (!(residual_frames(store, node->parts[first]) & ~tried)) continue;
        const FrameSet group = group_of(store, node, first);
        tried |= group;
        if (group == node->frames || group & outside) continue;
        PARTS_BUFFER(parts, node->count); /* the group's, and then the others */
        size_t own = 0, others = node->count;
        for (size_t i = 0; i < node->count; i++) {
            const size_t at = residual_frames(store, node->parts[i]) & group ? own++ : --others;
            parts[at] = node->parts[i];
        }
        whole.body = node_make(store, node->kind, 0, 0, parts, own);
        parts[own - 1] = solve_part(job, whole);
        return node_make(store, node->kind, 0, 0, parts + own - 1, node->count - own + 1);
    }
    return whole.body;
}

/* Solves every proper part that shares no trace with the rest of it, nor with `outside`. */
static Residual solve_within(const Decomposition *job, Subproblem whole, FrameSet outside) {
    Residuals *store = job->store;
    for (Residual before = RESIDUAL_DONE; whole.body != before && !work_exhausted(job->work);) {
        before = whole.body;
        whole.body = solve_group(job, whole, outside);
    }
    const ResidualNode *node = residual_node(store, whole.body);
    if (!(node->frames & ~outside) || !starts_with_whole(node, 0)) return whole.body;
    FrameSet seen = 0, shared = outside;
    PARTS_BUFFER(parts, node->count);
    for (size_t i = 0; i < node->count; i++) {
        parts[i] = node->parts[i];
        shared |= seen & residual_frames(store, parts[i]);
        seen |= residual_frames(store, parts[i]);
    }
    for (size_t i = node->count; i-- && !work_exhausted(job->work);) {
        const FrameSet frames = residual_frames(store, parts[i]);
        if (!starts_with_whole(node, i) || !frames) continue;
        const Subproblem part = {.body = parts[i],
                                 .opposed = node_opposes(node, i) ? !whole.opposed : whole.opposed,
                                 .exact = whole.exact || node_is_race(node) || node->kind == NODE_WHILE};
        const bool is_independent = !(frames & shared) && frames != node->frames;
        parts[i] = is_independent ? solve_part(job, part) : solve_within(job, part, shared);
    }
    return node_make(store, node->kind, 0, 0, parts, node->count);
}

Residual decompose(Residuals *store, const Work *work, Subproblem whole, FrameSet kept, PartSolver *solve,
                   void *context) {
    return solve_within(&(Decomposition){store, work, solve, context}, whole, kept);
}

static bool exprs_differ_only_in_traces(const Expr *a, const Expr *b) {
    if (a->op != b->op || a->value != b->value || a->variable != b->variable || a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (!exprs_differ_only_in_traces(a->args[i], b->args[i])) return false;
    return true;
}

bool residuals_differ_only_in_traces(const Residuals *store, Residual left, Residual right) {
    const ResidualNode *a = residual_node(store, left), *b = residual_node(store, right);
    if (a->kind != b->kind || a->countdown != b->countdown || a->wait != b->wait || a->count != b->count)
        return false;
    if (a->atom) return a->negated == b->negated && exprs_differ_only_in_traces(a->atom->expr, b->atom->expr);
    for (size_t i = 0; i < a->count; i++)
        if (!residuals_differ_only_in_traces(store, a->parts[i], b->parts[i])) return false;
    return true;
}
