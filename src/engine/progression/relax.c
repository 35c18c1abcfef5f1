/* Relaxation: residuals that are no harder than a given one, and have fewer futures. */
#include "engine/progression/dominance.h"

Residual residual_clip(Residuals *store, Residual residual, Time last) {
    const ResidualNode *node = residual_node(store, residual);
    if (node->earliest > last) return RESIDUAL_FAILED;
    if (node->longest_countdown <= last || node->kind == NODE_FAILS) return residual;
    PARTS_BUFFER(parts, node->count);
    for (size_t i = 0; i < node->count; i++) parts[i] = residual_clip(store, node->parts[i], last);
    const Time countdown = node->countdown > last ? FOREVER : node->countdown;
    return node_make(store, node->kind, countdown, node->wait, parts, node->count);
}

/* Only what is done by `last` matters. */
static Residual open_windows(Residuals *store, Residual residual, Time longest, Time last) {
    const ResidualNode *node = residual_node(store, residual);
    if (node->longest_countdown <= longest || node->kind == NODE_FAILS) return residual;
    const bool is_window = node->kind == NODE_WINDOW;
    PARTS_BUFFER(parts, node->count);
    for (size_t i = 0; i < node->count; i++) {
        Time left = is_window ? MIN(last, node->countdown) : last;
        if (node_starts_later(node, i) && left < FOREVER)
            left -= node->kind == NODE_CONCAT ? residual_earliest(store, node->parts[0]) + 1 : node->wait;
        parts[i] = open_windows(store, node->parts[i], longest, MAX(left, 0));
    }
    const bool is_open = is_window && node->countdown >= last && node->countdown > longest;
    return node_make(store, node->kind, is_open ? FOREVER : node->countdown, node->wait, parts, node->count);
}

Residual residual_open_inner_windows(Residuals *store, Residual residual, Time longest) {
    return open_windows(store, residual, longest, FOREVER);
}

Residual residual_assume(Residuals *store, Residual residual, AtomGuess *guess, const void *context) {
    const ResidualNode *node = residual_node(store, residual);
    if (node->kind == NODE_FAILS) return residual; /* it would see a failure that lies in later steps */
    if (node->count == 0) {
        const Truth truth = node->atom ? residual_truth(store, residual, guess, context) : TRUTH_UNKNOWN;
        return truth == TRUTH_UNKNOWN ? residual : truth == TRUTH_TRUE ? RESIDUAL_NOW : RESIDUAL_FAILED;
    }
    PARTS_BUFFER(parts, node->count);
    for (size_t i = 0; i < node->count; i++)
        parts[i] = residual_assume(store, node->parts[i], guess, context);
    return node_make(store, node->kind, node->countdown, node->wait, parts, node->count);
}

/* What is wanted of a part, so that the whole gets easier. */
typedef struct Change {
    Time longest;        /* of the countdowns that are kept */
    FrameSet hidden;     /* the traces whose atoms are dropped */
    bool only_knowledge; /* and of those, only the atoms that read `knows` */
    bool only_restarts;  /* it keeps the countdowns that begin at step 0 */
    Order order;
    bool easier;
} Change;

static Residual change(Residuals *store, Residual residual, Change how);

/* `g & H^k s` implies `g while s` if g is settled by step k, and that has no countdown of its own. */
static Residual relax_conjunction(Residuals *store, const ResidualNode *node, Change how) {
    PARTS_BUFFER(parts, node->count);
    Residual throughout = RESIDUAL_NOW;
    for (size_t i = 0; i < node->count; i++) {
        const ResidualNode *part = residual_node(store, node->parts[i]);
        const bool holds = part->countdown > how.longest && node_holds_throughout(store, part, node);
        if (holds) throughout = node_pair(store, NODE_AND, throughout, part->parts[0]);
        parts[i] = holds ? RESIDUAL_NOW : change(store, node->parts[i], how);
    }
    return node_pair(store, NODE_WHILE, node_make(store, NODE_AND, 0, 0, parts, node->count), throughout);
}

static Residual change(Residuals *store, Residual residual, Change how) {
    const ResidualNode *node = residual_node(store, residual);
    /* A harder left side of `*` could hang, where the real one lets the right side go on to fail. */
    const bool may_change = how.order == NO_LATER || (how.order == SAME_STEP && how.easier);
    const bool has_long_countdown = node->longest_countdown > how.longest;
    if (!may_change || !(has_long_countdown || node->frames & how.hidden)) return residual;
    if (node->kind == NODE_LITERAL && how.only_knowledge && !node->atom->reads_knowledge) return residual;
    if (node->kind == NODE_LITERAL) return how.easier ? RESIDUAL_NOW : RESIDUAL_FAILED;
    const bool may_end_sooner =
        has_long_countdown && !how.only_restarts && how.easier && how.order == NO_LATER;
    if (may_end_sooner && node->kind == NODE_AND) return relax_conjunction(store, node, how);
    if (may_end_sooner && node->kind == NODE_CLOCK) return RESIDUAL_NOW;
    PARTS_BUFFER(parts, node->count);
    for (size_t i = 0; i < node->count; i++) {
        Change inner = how;
        inner.order = order_of_part(node, i, how.order);
        inner.easier = node_opposes(node, i) ? !how.easier : how.easier;
        inner.only_restarts &= !node_starts_later(node, i);
        parts[i] = change(store, node->parts[i], inner);
    }
    /* A longer countdown makes a window easier, and a hold or a clock harder. */
    const bool grows = node->kind == NODE_WINDOW ? how.easier : !how.easier;
    const Time countdown =
        grows && node->countdown > how.longest && !how.only_restarts ? FOREVER : node->countdown;
    return node_make(store, node->kind, countdown, node->wait, parts, node->count);
}

Residual residual_relax(Residuals *store, Residual residual, Time longest) {
    return change(store, residual, (Change){.longest = longest, .order = NO_LATER, .easier = true});
}

Residual residual_relax_restarts(Residuals *store, Residual residual, Time longest) {
    return change(store, residual,
                  (Change){.longest = longest, .only_restarts = true, .order = NO_LATER, .easier = true});
}

Residual residual_abstract(Residuals *store, Residual residual, FrameSet hidden) {
    return change(store, residual,
                  (Change){.longest = FOREVER, .hidden = hidden, .order = NO_LATER, .easier = true});
}

Residual residual_restrict(Residuals *store, Residual residual, FrameSet hidden) {
    return change(store, residual, (Change){.longest = FOREVER, .hidden = hidden, .order = NO_LATER});
}

Residual residual_abstract_knowledge(Residuals *store, Residual residual) {
    return change(store, residual,
                  (Change){.longest = FOREVER,
                           .hidden = ~(FrameSet)0,
                           .only_knowledge = true,
                           .order = NO_LATER,
                           .easier = true});
}
