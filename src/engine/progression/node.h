/* The inside of a residual, for code that works on its structure. */
#pragma once

#include "base/interner.h"
#include "engine/progression/residual.h"

typedef enum ResidualKind {
    NODE_FAILED,
    NODE_DONE,
    NODE_CLOCK,   /* done at step `countdown` */
    NODE_LITERAL, /* `atom`, perhaps `negated` */
    NODE_AND,     /* two or more parts, sorted by shape */
    NODE_OR,
    NODE_HOLD,   /* H^countdown parts[0] */
    NODE_WINDOW, /* [parts[0]]^[wait,countdown]; parts[1] is what is left of earlier starts */
    NODE_CONCAT, /* two parts */
    NODE_WHILE,  /* parts[0] while parts[1] */
    NODE_BY,
    NODE_BEFORE,
    /* Done when parts[0] is seen to fail. That step depends on the spelling, so `!f` is this together with
     * a clock at the bound of f, which always comes last. */
    NODE_FAILS,
} ResidualKind;

typedef struct ResidualNode {
    ResidualKind kind;
    Time countdown;
    Time wait;
    const Atom *atom;
    bool negated;
    uint32_t count;
    const Residual *parts;

    FrameSet frames;
    uint64_t atoms; /* a bit for each id, the last for all from there on */
    Time earliest, latest, longest_countdown;
    uint32_t shape;
    bool is_state;   /* a state formula */
    bool is_certain; /* it is done by `latest` on any runs */

    /* Worked out on demand; RESIDUAL_DONE until then. */
    Residual fails, survives_if, done_if;
    uint32_t decision; /* the root of its steps, see step.c */
    uint64_t stamp;    /* of the step that `stepped` belongs to */
    Residual stepped;
} ResidualNode;

struct Residuals {
    Interner keys, shapes;
    GPtrArray *nodes, *atoms;
    GHashTable *translated; /* Formula or Expr -> Residual + 1 */
    GArray *decisions, *asked;
    uint64_t stamp;
};

static inline ResidualNode *residual_node(const Residuals *store, Residual residual) {
    return store->nodes->pdata[residual];
}

static inline bool node_is_junction(const ResidualNode *node) {
    return node->kind == NODE_AND || node->kind == NODE_OR;
}
static inline bool node_is_race(const ResidualNode *node) {
    return node->kind == NODE_BY || node->kind == NODE_BEFORE;
}

/* Whether the whole gets easier as that part gets harder. */
static inline bool node_opposes(const ResidualNode *node, size_t part) {
    return node->kind == NODE_FAILS || (node_is_race(node) && part == 1);
}

/* Whether that part can begin at another step than the whole. */
static inline bool node_starts_later(const ResidualNode *node, size_t part) {
    return node->kind == NODE_CONCAT ? part == 1
                                     : (node->kind == NODE_HOLD || node->kind == NODE_WINDOW) && part == 0;
}

/* Whether a part of a conjunction is a state formula that is held for as long as any of it can last. */
static inline bool node_holds_throughout(const Residuals *store, const ResidualNode *part,
                                         const ResidualNode *whole) {
    return part->kind == NODE_HOLD && part->countdown == whole->latest &&
           residual_node(store, part->parts[0])->is_state;
}

static inline Time time_add(Time a, Time b) { return MIN(a + b, FOREVER); }

Residual node_literal(Residuals *store, const Atom *atom, bool negated);
/* A clock or an operator, exactly as given. */
Residual node_intern(Residuals *store, ResidualKind kind, Time countdown, Time wait, const Residual *parts,
                     size_t count);
/* A residual with the meaning of that clock or operator, simplified. A part may be RESIDUAL_DONE. */
Residual node_make(Residuals *store, ResidualKind kind, Time countdown, Time wait, const Residual *parts,
                   size_t count);

static inline Residual node_pair(Residuals *store, ResidualKind kind, Residual left, Residual right) {
    return node_make(store, kind, 0, 0, (Residual[]){left, right}, 2);
}

/* Room for the parts of a node: on the stack where they are few. */
enum { FEW_PARTS = 16 };
#define PARTS_BUFFER(name, count)                                                                            \
    Residual name##_few[FEW_PARTS];                                                                          \
    g_autofree Residual *name##_many = (count) > FEW_PARTS ? g_new(Residual, count) : NULL;                  \
    Residual *const name = name##_many ? name##_many : name##_few
