/* The formula's memory, and CTL's existential normal form. */
#include "logic/temporal/syntax.h"

void temporal_free(TemporalSpec *spec) {
    if (!spec) return;
    arena_free(spec->arena);
    expr_pool_free(spec->pool);
    g_free(spec);
}

const Temporal *temporal_root(const TemporalSpec *spec) { return spec->root; }
const Temporal *temporal_existential(const TemporalSpec *spec) { return spec->existential; }
size_t temporal_size(const TemporalSpec *spec) { return spec->size; }
const char *temporal_text(const TemporalSpec *spec) { return spec->text; }

const Temporal *temporal_make(TemporalSpec *spec, Temporal node) {
    node.id = spec->size++;
    return arena_copy(spec->arena, &node, sizeof node);
}

const Temporal *temporal_constant(TemporalSpec *spec, bool value) {
    return temporal_make(spec, (Temporal){TEMPORAL_ATOM, .atom = expr_bool(spec->pool, value),
                                          .text = value ? "true" : "false"});
}

static const Temporal *negation(TemporalSpec *spec, const Temporal *f) {
    return f->op == TEMPORAL_NOT ? f->left : temporal_make(spec, (Temporal){TEMPORAL_NOT, .left = f});
}

void temporal_negate(TemporalSpec *spec) { spec->root = negation(spec, spec->root); }

TemporalSpec *temporal_false(void) {
    TemporalSpec *spec = g_new(TemporalSpec, 1);
    *spec = (TemporalSpec){.arena = arena_new(), .pool = expr_pool_new(), .text = "false"};
    spec->root = temporal_constant(spec, false);
    return spec;
}

static const Temporal *connect(TemporalSpec *spec, TemporalOp op, const Temporal *f, const Temporal *g) {
    return temporal_make(spec, (Temporal){op, .left = f, .right = g});
}

static const Temporal *some(TemporalSpec *spec, TemporalOp op, const Temporal *f, const Temporal *g) {
    return temporal_make(spec, (Temporal){op, PATHS_SOME, .left = f, .right = g});
}

/* Some path on which `op` holds of `f` and `g`, which are in normal form. */
static const Temporal *some_path(TemporalSpec *spec, TemporalOp op, const Temporal *f, const Temporal *g) {
    switch (op) {
    case TEMPORAL_EVENTUALLY: return some(spec, TEMPORAL_UNTIL, temporal_constant(spec, true), f);
    case TEMPORAL_STRONG_RELEASE: return some(spec, TEMPORAL_UNTIL, g, connect(spec, TEMPORAL_AND, f, g));
    case TEMPORAL_RELEASE: return some_path(spec, TEMPORAL_WEAK_UNTIL, g, connect(spec, TEMPORAL_AND, f, g));
    case TEMPORAL_WEAK_UNTIL: {
        const Temporal *ends = some(spec, TEMPORAL_UNTIL, f, g);
        return connect(spec, TEMPORAL_OR, ends, some(spec, TEMPORAL_ALWAYS, f, NULL));
    }
    default: return some(spec, op, f, g);
    }
}

static TemporalOp dual(TemporalOp op) {
    switch (op) {
    case TEMPORAL_EVENTUALLY: return TEMPORAL_ALWAYS;
    case TEMPORAL_ALWAYS: return TEMPORAL_EVENTUALLY;
    case TEMPORAL_UNTIL: return TEMPORAL_RELEASE;
    case TEMPORAL_RELEASE: return TEMPORAL_UNTIL;
    case TEMPORAL_WEAK_UNTIL: return TEMPORAL_STRONG_RELEASE;
    default: return op;
    }
}

const Temporal *temporal_to_existential(TemporalSpec *spec, const Temporal *formula) {
    if (!formula->left) return formula;
    const Temporal *f = temporal_to_existential(spec, formula->left);
    const Temporal *g = formula->right ? temporal_to_existential(spec, formula->right) : NULL;
    if (formula->op == TEMPORAL_NOT) return negation(spec, f);
    if (formula->op == TEMPORAL_IMPLIES) return connect(spec, TEMPORAL_OR, negation(spec, f), g);
    if (formula->paths == PATHS_NONE) return connect(spec, formula->op, f, g);
    if (formula->paths == PATHS_SOME) return some_path(spec, formula->op, f, g);
    f = negation(spec, f);
    return negation(spec, some_path(spec, dual(formula->op), f, g ? negation(spec, g) : NULL));
}
