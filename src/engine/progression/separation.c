#include "engine/progression/separation.h"

#include "engine/progression/node.h"

typedef struct Separation {
    const Residuals *store;
    FrameSet frames;
    Interner known; /* a residual and a Junction -> bool */
} Separation;

/* Whether the junction of that part moves out in front of the node, where no other part reads the traces. */
static bool distributes(const ResidualNode *node, size_t part, Junction junction) {
    switch (node->kind) {
    case NODE_HOLD: return junction == JUNCTION_AND;
    case NODE_WINDOW: return junction == JUNCTION_OR;
    case NODE_CONCAT: return part == 1;
    case NODE_WHILE: return part == 0 || junction == JUNCTION_AND;
    case NODE_BY:
    case NODE_BEFORE: return part == 0;
    default: return true;
    }
}

/* Whether the traces decide only if it is done, and not when. */
static bool is_read_at_first_step(const Separation *job, Residual residual) {
    const ResidualNode *node = residual_node(job->store, residual);
    if (node->is_state || !(node->frames & job->frames)) return true;
    for (size_t i = 0; node->kind == NODE_AND && i < node->count; i++)
        if (!is_read_at_first_step(job, node->parts[i])) return false;
    return node->kind == NODE_AND;
}

/* Whether the node is that junction of what its parts say of the traces. */
static bool joins_parts(const Separation *job, const ResidualNode *node, Junction junction) {
    if (junction == JUNCTION_OR) return node->kind == NODE_OR;
    return node->kind == NODE_AND || (node->kind == NODE_WHILE && is_read_at_first_step(job, node->parts[0]));
}

static bool separates(Separation *job, Residual residual, Junction junction) {
    const ResidualNode *node = residual_node(job->store, residual);
    const FrameSet read = node->frames & job->frames;
    if (!(read & (read - 1))) return true;
    bool *is_separable;
    if (interner_recall(&job->known, WORDS(residual, junction), &is_separable)) return *is_separable;
    const bool is_the_junction = joins_parts(job, node, junction);
    const Junction dual = junction == JUNCTION_AND ? JUNCTION_OR : JUNCTION_AND;
    size_t reading = 0;
    for (size_t i = 0; i < node->count; i++) {
        if (!(residual_frames(job->store, node->parts[i]) & job->frames)) continue;
        if ((reading++ && !is_the_junction) || !distributes(node, i, junction) ||
            !separates(job, node->parts[i], node->kind == NODE_FAILS ? dual : junction))
            return *is_separable = false;
    }
    return *is_separable = reading;
}

/* In a factor of a conjunction the atoms of the other traces help, and in one of a disjunction they hinder.
 */
bool residual_separate(Residuals *store, Residual residual, const Frame *frames, size_t count,
                       Junction junction, Residual *factors) {
    Separation job = {store, 0, interner_new(sizeof(bool))};
    for (size_t i = 0; i < count; i++) job.frames |= frame_set_of(frames[i]);
    bool is_separated = separates(&job, residual, junction);
    interner_clear(&job.known);
    for (size_t i = 0; is_separated && i < count; i++) {
        const FrameSet others = job.frames & ~frame_set_of(frames[i]);
        factors[i] =
            (junction == JUNCTION_AND ? residual_abstract : residual_restrict)(store, residual, others);
        is_separated = !(residual_frames(store, factors[i]) & others);
    }
    return is_separated;
}
