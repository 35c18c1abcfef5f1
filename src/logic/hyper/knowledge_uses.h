/* Which `knows` a formula reads, and of which traces. */
#pragma once

#include "logic/hyper/spec_types.h"

/* The knowledge variables, as EXPR_VAR nodes, each once and in the order of the text. The caller frees the
 * array. The first is for the body and the objectives, or for the three parts of `always`. */
GPtrArray *spec_knowledge_uses(const Spec *spec);
GPtrArray *formula_knowledge_uses(const Formula *formula);
bool objectives_read_knowledge(const Spec *spec);

/* The formula with that variable false. */
const Formula *formula_with_false(FormulaPool *pool, const Formula *formula, const Expr *variable);
/* `s`, if the fact is `s` or `once(s)` and `s` has no past operator; else NULL. */
const Expr *knowledge_condition(const Knowledge *knowledge);

static inline const Knowledge *spec_knowledge_of(const Spec *spec, const Expr *variable) {
    return &spec->knowledge[knowledge_index(variable->variable)];
}
