/* Formulas as text that parses again to the same formula, in the names that the user wrote. Every operand
 * that has an operator of its own is bracketed, so the text shows the grouping. */
#pragma once

#include "logic/hyper/spec_types.h"

/* Each appends to `out`. On a symbolic model they take `spec->written` and its parts. */
void print_spec(const Spec *spec, GString *out);
void print_formula(const Spec *spec, const Formula *formula, GString *out);
void print_objective(const Spec *spec, const Objective *objective, GString *out);
void print_state(const Spec *spec, const Expr *state, GString *out);
/* `trace` is the name that the view's values get as a suffix, or NULL for none. The Knowledge need not be in
 * the spec's list, but its names must be in the spec's model. */
void print_knowledge(const Spec *spec, const Knowledge *knowledge, const char *trace, GString *out);
void print_view(const Spec *spec, const Knowledge *knowledge, const char *trace, GString *out);
/* A fact or a part of one, with no suffix. */
void print_fact(const Spec *spec, const Expr *fact, GString *out);

/* If `items` start with the same thing said of each agent in turn, as `all r:` gives them, their number;
 * else 0. */
size_t formulas_of_team(const Spec *spec, const Formula *const *items, size_t count);
size_t states_of_team(const Spec *spec, const Expr *const *items, size_t count);
