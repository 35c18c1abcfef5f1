/* Each subformula is evaluated once, for the whole stretch of starts that its parent can ask about. Holds and
 * windows slide over their body's results, so the time is linear in the formula times the steps. */
#include "check/evaluate.h"

/* The results for the starts first..last. Outside them, as past the end of the word, it is NEVER. */
typedef struct Row {
    Time first, last;
    Time *done;
} Row;

static void row_clear(Row *row) { g_free(row->done); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Row, row_clear)

static Time row_at(const Row *row, Time start) {
    return start < row->first || start > row->last ? NEVER : row->done[start - row->first];
}

#define FOR_EACH_START(row, start, slot)                                                                     \
    for (Time start = (row)->first, *slot = (row)->done; start <= (row)->last; start++, slot++)

static Row evaluate(const Formula *formula, const Word *word, Time first, Time last);

/* For each start i, the latest (a hold) or the earliest (a window) result among the starts i+low..i+high.
 * The queue keeps the starts that no later one beats. */
static void slide(const Formula *formula, const Word *word, Row *row) {
    const bool latest = formula->op == FORMULA_HOLD;
    g_auto(Row) body = evaluate(formula->args[0], word, row->first + formula->low, row->last + formula->high);
    g_autofree Time *queue = g_new(Time, MAX(body.last - body.first + 1, 1));
    size_t head = 0, tail = 0;
    Time next = body.first;
    FOR_EACH_START(row, start, slot) {
        const Time end = start + formula->high;
        for (; next <= MIN(end, body.last); next++) {
            while (tail > head && (row_at(&body, queue[tail - 1]) < row_at(&body, next)) == latest) tail--;
            queue[tail++] = next;
        }
        while (head < tail && queue[head] < start + formula->low) head++;
        const Time best = head < tail ? row_at(&body, queue[head]) : NEVER;
        *slot = (latest ? end <= body.last : best <= end) ? best : NEVER;
    }
}

/* The earliest and the latest step at which the row is done; an empty stretch if it never is. */
static Row span_of_results(const Row *row) {
    Row span = {NEVER - 1, -1, NULL};
    FOR_EACH_START(row, start, slot) {
        if (*slot != NEVER) span.first = MIN(span.first, *slot), span.last = MAX(span.last, *slot);
    }
    return span;
}

static void continue_with(const Formula *formula, const Word *word, Row *row) {
    const Row span = span_of_results(row);
    g_auto(Row) rest = evaluate(formula, word, span.first + 1, span.last + 1);
    FOR_EACH_START(row, start, slot) {
        if (*slot != NEVER) *slot = row_at(&rest, *slot + 1);
    }
}

static void guard(const Expr *state, const Word *word, Row *row) {
    const Time end = span_of_results(row).last;
    Time broken = row->first; /* the first step from `start` on at which the guard is false */
    FOR_EACH_START(row, start, slot) {
        if (start == row->first || broken < start)
            for (broken = start; broken <= end && word->holds(word->context, state, (size_t)broken);)
                broken++;
        if (*slot >= broken) *slot = NEVER;
    }
}

static Time combine(FormulaOp op, Time left, Time right) {
    switch (op) {
    case FORMULA_AND: return MAX(left, right);
    case FORMULA_OR: return MIN(left, right);
    case FORMULA_BY: return left <= right ? left : NEVER;
    default: return left < right ? left : NEVER;
    }
}

static void combine_with(FormulaOp op, const Formula *formula, const Word *word, Row *row) {
    g_auto(Row) other = evaluate(formula, word, row->first, row->last);
    FOR_EACH_START(row, start, slot) { *slot = combine(op, *slot, row_at(&other, start)); }
}

static void negate(Time bound, const Word *word, Row *row) {
    FOR_EACH_START(row, start, slot) {
        *slot = *slot == NEVER && (size_t)start + (size_t)bound < word->length ? start + bound : NEVER;
    }
}

static Row evaluate_leaf_or_window(const Formula *formula, const Word *word, Time first, Time last) {
    Row row = {first, last, g_new(Time, last - first + 1)};
    if (formula->op != FORMULA_STATE) {
        slide(formula, word, &row);
        return row;
    }
    FOR_EACH_START(&row, start, slot) {
        *slot = word->holds(word->context, formula->state, (size_t)start) ? start : NEVER;
    }
    return row;
}

static Row evaluate(const Formula *formula, const Word *word, Time first, Time last) {
    last = MIN(last, (Time)word->length - 1);
    if (first > last) return (Row){0, -1, NULL};
    const FormulaOp op = formula->op;
    if (op == FORMULA_STATE || op == FORMULA_HOLD || op == FORMULA_WITHIN)
        return evaluate_leaf_or_window(formula, word, first, last);
    Row row = evaluate(formula->args[0], word, first, last);
    if (op == FORMULA_NOT) negate(formula->bound, word, &row);
    if (op == FORMULA_WHILE) guard(formula->state, word, &row);
    for (size_t i = 1; i < formula->count; i++) {
        if (op == FORMULA_CONCAT)
            continue_with(formula->args[i], word, &row);
        else
            combine_with(op, formula->args[i], word, &row);
    }
    return row;
}

Time formula_done(const Formula *formula, const Word *word, Time start) {
    g_auto(Row) row = evaluate(formula, word, start, start);
    return row_at(&row, start);
}
