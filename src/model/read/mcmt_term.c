/* The terms of MCMT: literals, names in their scopes, and the forms that are more than an operator. */
#include "expr/exact.h"
#include "model/read/mcmt.h"
#include <stdlib.h>
#include <string.h>

static const Expr *fail(const McmtScope *scope, const Sexpr *term, const char *message) {
    diag_error(scope->diagnostics, term->at, "%s", message);
    return NULL;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool mcmt_unknown(Diagnostics *diagnostics, const Sexpr *name, const char *kind, GHashTable *known) {
    if (!name->atom) return diag_error(diagnostics, name->at, "expected the name of a %s", kind);
    guint count;
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(known, &count);
    qsort(names, count, sizeof *names, compare_names);
    return diag_unknown(diagnostics, name->at, kind, name->atom, names, count);
}

bool mcmt_index(Diagnostics *diagnostics, const Sexpr *term, uint32_t least, uint32_t most, uint32_t *index) {
    guint64 number = 0;
    const bool fits = term->atom && g_ascii_string_to_unsigned(term->atom, 10, least, most, &number, NULL);
    *index = (uint32_t)number;
    return fits || diag_error(diagnostics, term->at, "expected a number from %u to %u", least, most);
}

static bool is_literal(const Sexpr *term) {
    const char *digits = term->atom + (term->atom[0] == '-');
    return !term->quoted &&
           (g_ascii_isdigit(*digits) || *digits == '#' || sexpr_is(term, "true") || sexpr_is(term, "false"));
}

bool mcmt_is_name(Diagnostics *diagnostics, const Sexpr *term) {
    return (term->atom && *term->atom && !term->primed && !is_literal(term)) ||
           diag_error(diagnostics, term->at, "expected a name");
}

static const Expr *literal(const McmtScope *scope, const Sexpr *term) {
    const char *text = term->atom;
    if (g_ascii_isalpha(*text)) return expr_bool(scope->model->pool, *text == 't');
    Sort sort = SORT(strpbrk(text, "./") ? SORT_REAL : SORT_INT);
    if (*text == '#' && text[1]) sort = (Sort){SORT_BITS, (strlen(text) - 2) * (text[1] == 'x' ? 4 : 1)};
    const Expr *number =
        term->primed || sort.width > MCMT_WIDEST ? NULL : expr_number(scope->model->pool, sort, text);
    return number ? number : fail(scope, term, "expected a number such as 12, 1.25, #b0101 or #xff");
}

/* (_ bvN WIDTH) */
static const Expr *sized_literal(const McmtScope *scope, const Sexpr *term) {
    const char *name = term->count == 3 ? term->items[1].atom : NULL;
    if (!name || !g_str_has_prefix(name, "bv") || !name[2] || name[2 + strspn(name + 2, "0123456789")])
        return fail(scope, term, "expected a bit-vector such as (_ bv5 8)");
    Sort sort = SORT(SORT_BITS);
    if (!mcmt_index(scope->diagnostics, &term->items[2], 1, MCMT_WIDEST, &sort.width)) return NULL;
    g_auto(Exact) exact = exact_parse(name + 2);
    if (mpz_sizeinbase(mpq_numref(exact.number), 2) > sort.width)
        return fail(scope, term, "the number does not fit in that many bits");
    return expr_number(scope->model->pool, sort, name + 2);
}

static const Expr *variable_named(const McmtScope *scope, const char *name, bool input, Frame frame) {
    VariableId id;
    if (!signature_find(scope->type->signature, name, &id)) return NULL;
    const Variable *variable = signature_variable(scope->type->signature, id);
    return variable->is_input == input ? expr_var(scope->model->pool, variable->sort, id, frame) : NULL;
}

/* An input that has a state variable's name is listed with its prefix. */
static const Expr *input_name(const McmtScope *scope, const char *name) {
    const Expr *found = variable_named(scope, name, true, 0);
    if (found || !variable_named(scope, name, false, 0)) return found;
    g_autofree char *prefixed = g_strconcat("input.", name, NULL);
    return variable_named(scope, prefixed, true, 0);
}

static const Expr *state_name(const McmtScope *scope, const char *name, Frame frame) {
    const Expr *predicate = g_hash_table_lookup(scope->type->predicates, name);
    if (!predicate) return variable_named(scope, name, false, frame);
    return frame ? expr_reframe(scope->model->pool, predicate, &frame) : predicate;
}

/* What a transition may name in every dialect, constants apart. */
static const Expr *qualified_name(const McmtScope *scope, const char *name) {
    const Expr *found = g_hash_table_lookup(scope->type->transitions, name);
    if (!found && g_str_has_prefix(name, "state.")) found = state_name(scope, name + strlen("state."), 0);
    if (!found && g_str_has_prefix(name, "next.")) found = state_name(scope, name + strlen("next."), 1);
    if (!found && g_str_has_prefix(name, "input.")) found = input_name(scope, name + strlen("input."));
    return found;
}

static const Expr *transition_name(const McmtScope *scope, const char *name) {
    const Expr *qualified = qualified_name(scope, name);
    if (qualified) return qualified;
    const Expr *state = state_name(scope, name, 0), *variable = state ? state : input_name(scope, name);
    if (!variable) return NULL;
    BareNames *bare = state ? &scope->dialect->states : &scope->dialect->inputs;
    if (g_hash_table_contains(scope->constants, name))
        bare->matters = true;
    else
        bare->needed = true;
    return bare->needed ? variable : NULL;
}

/* A variable in scope hides a constant of its name. */
static const Expr *look_up(const McmtScope *scope, const char *name) {
    const Expr *found = scope->place == IN_TRANSITION      ? transition_name(scope, name)
                        : scope->place == IN_STATE_FORMULA ? state_name(scope, name, 0)
                        : scope->place == IN_INPUT_FORMULA ? input_name(scope, name)
                                                           : NULL;
    return found ? found : g_hash_table_lookup(scope->constants, name);
}

static bool is_in_use(const McmtScope *scope, const char *name) {
    if (scope->place != IN_TRANSITION) return look_up(scope, name);
    return qualified_name(scope, name) || g_hash_table_contains(scope->constants, name) ||
           (scope->dialect->states.needed && state_name(scope, name, 0)) ||
           (scope->dialect->inputs.needed && input_name(scope, name));
}

static void add_visible(const McmtScope *scope, GHashTable *visible, const char *name) {
    static const char *const prefixes[] = {"", "state.", "next.", "input."};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        g_autofree char *full = g_strconcat(prefixes[i], name, NULL);
        if (look_up(scope, full)) g_hash_table_add(visible, g_steal_pointer(&full));
    }
}

static const Expr *unknown_name(const McmtScope *scope, const Sexpr *term) {
    if (scope->type && scope->place != IN_TRANSITION && (term->primed || transition_name(scope, term->atom)))
        return fail(scope, term,
                    scope->place == IN_INPUT_FORMULA
                        ? "only inputs, by their bare names, may be used here"
                        : "only state variables and predicates, by their bare names, may be used here");
    if (term->primed && look_up(scope, term->atom))
        return fail(scope, term, "only a state variable or a predicate has a next value");
    g_autoptr(GHashTable) visible = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTable *tables[] = {scope->constants, scope->type ? scope->type->predicates : NULL,
                            scope->type ? scope->type->transitions : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(tables) && tables[i]; i++) {
        g_autoptr(GList) keys = g_hash_table_get_keys(tables[i]);
        for (const GList *key = keys; key; key = key->next) add_visible(scope, visible, key->data);
    }
    for (VariableId id = 0; scope->type && id < signature_size(scope->type->signature); id++)
        add_visible(scope, visible, signature_variable(scope->type->signature, id)->name);
    mcmt_unknown(scope->diagnostics, term, "name", visible);
    return NULL;
}

static const Expr *name(const McmtScope *scope, const Sexpr *term) {
    scope->dialect->states.needed |= term->primed;
    const Expr *found = !term->primed                   ? look_up(scope, term->atom)
                        : scope->place == IN_TRANSITION ? state_name(scope, term->atom, 1)
                                                        : NULL;
    return found ? found : unknown_name(scope, term);
}

static bool bind(const McmtScope *scope, const Sexpr *binding) {
    if (binding->count != 2) return fail(scope, binding, "expected (NAME TERM)");
    const Sexpr *bound = binding->items;
    if (!mcmt_is_name(scope->diagnostics, bound)) return false;
    if (is_in_use(scope, bound->atom))
        return diag_error(scope->diagnostics, bound->at, "'%s' is in use, and a let may not hide it",
                          bound->atom);
    const Expr *value = mcmt_term(scope, &binding->items[1]);
    return value && g_hash_table_insert(scope->constants, (void *)bound->atom, (void *)value);
}

/* (let ((NAME TERM)…) TERM), where each binding sees those before it */
static const Expr *let(const McmtScope *scope, const Sexpr *term) {
    if (term->count != 3 || term->items[1].atom)
        return fail(scope, term, "expected (let ((NAME TERM) …) TERM)");
    const Sexpr *bindings = &term->items[1];
    for (size_t i = 0; i < bindings->count; i++)
        if (!bind(scope, &bindings->items[i])) return NULL;
    const Expr *body = mcmt_term(scope, &term->items[2]);
    for (size_t i = 0; i < bindings->count; i++)
        g_hash_table_remove(scope->constants, bindings->items[i].items->atom);
    return body;
}

static const Expr *choice(const McmtScope *scope, const Sexpr *test, const Sexpr *then,
                          const Expr *otherwise) {
    const Expr *condition = otherwise ? mcmt_condition(scope, test) : NULL;
    const Expr *value = condition ? mcmt_term(scope, then) : NULL;
    if (!value || !mcmt_compatible(scope, otherwise, value, then)) return NULL;
    return expr_ite(scope->model->pool, condition, value, otherwise);
}

static const Expr *ite(const McmtScope *scope, const Sexpr *term) {
    if (term->count != 4) return fail(scope, term, "expected (ite CONDITION TERM TERM)");
    return choice(scope, &term->items[1], &term->items[2], mcmt_term(scope, &term->items[3]));
}

/* (cond (CONDITION TERM)… (else TERM)) */
static const Expr *cond(const McmtScope *scope, const Sexpr *term) {
    for (size_t i = 1; i < term->count; i++)
        if (term->items[i].count != 2) return fail(scope, &term->items[i], "expected (CONDITION TERM)");
    const Sexpr *last = &term->items[term->count - 1];
    if (term->count < 2 || !sexpr_is(last->items, "else"))
        return fail(scope, last, "a cond ends in (else TERM)");
    const Expr *result = mcmt_term(scope, &last->items[1]);
    while (--last > term->items) result = choice(scope, &last->items[0], &last->items[1], result);
    return result;
}

/* (sally.min_if CONDITION TERM … DEFAULT): the least of the terms whose condition holds; max_if likewise */
static const Expr *extreme_if(const McmtScope *scope, const Sexpr *term) {
    if (term->count % 2)
        return fail(scope, term, "expected pairs of a condition and a number, and then a default");
    ExprPool *pool = scope->model->pool;
    const Sexpr *last = &term->items[term->count - 1];
    const Expr *zero = expr_const(pool, SORT(SORT_INT), 0), *none = expr_bool(pool, true),
               *best = mcmt_term(scope, last);
    if (!best || !mcmt_compatible(scope, zero, best, last)) return NULL;
    const bool least = sexpr_is(term->items, "sally.min_if");
    for (const Sexpr *pair = &term->items[1]; pair < last; pair += 2) {
        const Expr *condition = mcmt_condition(scope, pair),
                   *value = condition ? mcmt_term(scope, pair + 1) : NULL;
        if (!value || !mcmt_compatible(scope, zero, value, pair + 1)) return NULL;
        const Expr *better = expr_binary(pool, EXPR_LT, least ? value : best, least ? best : value);
        best =
            expr_ite(pool, expr_binary(pool, EXPR_AND, condition, expr_binary(pool, EXPR_OR, none, better)),
                     value, best);
        none = expr_binary(pool, EXPR_AND, none, expr_not(pool, condition));
    }
    return best;
}

/* (sally.noop TERM…): each state term keeps its value */
static const Expr *noop(const McmtScope *scope, const Sexpr *term) {
    if (scope->place != IN_TRANSITION) return fail(scope, term, "sally.noop belongs in a transition");
    McmtScope inner = *scope;
    inner.place = IN_STATE_FORMULA;
    ExprPool *pool = scope->model->pool;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (size_t i = 1; i < term->count; i++) {
        const Expr *now = mcmt_term(&inner, &term->items[i]);
        if (!now) return NULL;
        g_autoptr(GPtrArray) parts = expr_parts(now);
        for (size_t j = 0; j < parts->len; j++) {
            const Expr *part = parts->pdata[j]; /* a let may have brought it in */
            if (part->op == EXPR_VAR &&
                (part->frame || signature_variable(scope->type->signature, part->variable)->is_input))
                return fail(scope, &term->items[i], "sally.noop takes terms over the current state");
        }
        g_ptr_array_add(kept, (void *)expr_binary(pool, EXPR_EQ, expr_reframe(pool, now, &(Frame){1}), now));
    }
    return expr_join(pool, EXPR_AND, kept);
}

static const Expr *list(const McmtScope *scope, const Sexpr *term) {
    static const struct {
        const char *name;
        const Expr *(*read)(const McmtScope *scope, const Sexpr *term);
    } forms[] = {{"let", let},
                 {"ite", ite},
                 {"cond", cond},
                 {"_", sized_literal},
                 {"sally.min_if", extreme_if},
                 {"sally.max_if", extreme_if},
                 {"sally.noop", noop}};
    if (!term->count) return fail(scope, term, "expected a term, not an empty list");
    scope->dialect->states.needed |= sexpr_is(term->items, "/=");
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (sexpr_is(term->items, forms[i].name)) return forms[i].read(scope, term);
    g_autofree const Expr **args = g_new(const Expr *, term->count);
    for (size_t i = 1; i < term->count; i++)
        if (!(args[i - 1] = mcmt_term(scope, &term->items[i]))) return NULL;
    return mcmt_apply(scope, term, args);
}

const Expr *mcmt_term(const McmtScope *scope, const Sexpr *term) {
    const Expr *expr = !term->atom        ? list(scope, term)
                       : is_literal(term) ? literal(scope, term)
                                          : name(scope, term);
    return expr && system_model_admits(scope->model, expr, term->at, scope->diagnostics) ? expr : NULL;
}
