/* A formula that asks two traces to look alike in some window says nothing about the other steps. This finds
 * the steps at which a plan makes use of that. */
#include "analysis/parts.h"
#include "check/word.h"
#include "logic/hyper/spelling.h"

/* The equalities between one value on two traces, where the formula wants them true. Being in one place is a
 * meeting, not a likeness, and what is known is no value that the traces show. */
static void find_in_state(const Expr *state, bool wanted, GPtrArray *found, GHashTable *seen) {
    if (expr_is_connective(state))
        for (size_t i = 0; i < state->count; i++)
            find_in_state(state->args[i], wanted != (state->op == EXPR_NOT), found, seen);
    if (!wanted || state->op != EXPR_EQ) return;
    const Expr *a = state->args[0], *b = state->args[1];
    if (a->op != EXPR_VAR || b->op != EXPR_VAR || a->variable != b->variable || a->variable == VAR_POS ||
        expr_is_knowledge(a))
        return;
    const guint64 pair = (guint64)MIN(a->id, b->id) << 32 | MAX(a->id, b->id);
    if (g_hash_table_add(seen, g_memdup2(&pair, sizeof pair))) g_ptr_array_add(found, (void *)state);
}

static void find_likenesses(const Formula *formula, bool wanted, GPtrArray *found, GHashTable *seen) {
    if (formula->state) find_in_state(formula->state, wanted, found, seen);
    for (size_t i = 0; i < formula->count; i++)
        find_likenesses(formula->args[i], wanted != formula_negates(formula, i), found, seen);
}

static void add_difference(const Spec *spec, const TraceWord *word, const Expr *likeness, Result *result) {
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Time));
    for (Time step = 0; (size_t)step < word->word.length; step++)
        if (!trace_word_value(word, likeness, (size_t)step)) g_array_append_val(steps, step);
    if (!steps->len) return;
    const Expr *a = likeness->args[0], *b = likeness->args[1];
    const Difference difference = {
        .value = spelling_variable(spec->spelling, a->variable),
        .first = spec->binders[MIN(a->frame, b->frame)].name,
        .second = spec->binders[MAX(a->frame, b->frame)].name,
        .steps = arena_copy(result->arena, steps->data, steps->len * sizeof(Time)),
        .step_count = steps->len,
    };
    g_array_append_val(result->differences, difference);
}

void add_differences(const Problem *problem, Result *result) {
    const Spec *spec = problem->spec;
    if (spec->binders[0].quantifier != EXISTS || result->vacuous) return;
    if (spec->timing.present && !result->advances) return;
    const size_t leading = problem_leading_count(problem);
    g_autoptr(GPtrArray) likenesses = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    find_likenesses(spec->body, true, likenesses, seen);
    g_autoptr(TraceWord) word =
        trace_word_of(problem, result, (const Trace *const *)result->traces->pdata, leading, AS_TIMED);
    for (guint i = 0; i < likenesses->len && !budget_stopped(problem->budget); i++) {
        const Expr *likeness = likenesses->pdata[i];
        if (likeness->args[0]->frame < leading && likeness->args[1]->frame < leading)
            add_difference(spec, word, likeness, result);
    }
}
