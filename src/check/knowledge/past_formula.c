#include "check/knowledge/past_formula.h"

#include "expr/evaluate.h"
#include "expr/knowledge.h"

/* In its expressions, the past operator with index i has become `knowledge_variable(i)`. */
struct PastFormula {
    ExprPool *pool;
    GPtrArray *operators; /* as they were written, the inner before the outer */
    GPtrArray *operands;
    const Expr *whole;
};

static const Expr *operator_as_variable(void *context, const Expr *expr) {
    const PastFormula *formula = context;
    guint index;
    if (!expr_is_past(expr) || !g_ptr_array_find(formula->operators, expr, &index)) return NULL;
    return expr_var(formula->pool, SORT(SORT_BOOL), knowledge_variable(index), 0);
}

PastFormula *past_formula_new(Arena *arena, const Expr *fact) {
    PastFormula *formula = ARENA_NEW(arena, PastFormula, 1);
    *formula = (PastFormula){.pool = arena_adopt(arena, expr_pool_new(), (GDestroyNotify)expr_pool_free),
                             .operators = arena_pointers(arena),
                             .operands = arena_pointers(arena)};
    g_autoptr(GPtrArray) parts = expr_parts(fact);
    for (guint i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        if (!expr_is_past(part)) continue;
        const Expr *operand = expr_replace(formula->pool, part->args[0], operator_as_variable, formula);
        g_ptr_array_add(formula->operands, (void *)operand);
        g_ptr_array_add(formula->operators, (void *)part);
    }
    formula->whole = expr_replace(formula->pool, fact, operator_as_variable, formula);
    return formula;
}

typedef struct Instant {
    const Machine *machine;
    Step step;
    PastValues values;
} Instant;

static Value read_instant(const void *context, VariableId variable, G_GNUC_UNUSED Frame frame) {
    const Instant *now = context;
    if (variable_is_knowledge(variable)) return now->values >> knowledge_index(variable) & 1;
    return machine_value(now->machine, variable, now->step);
}

FactReading past_formula_read(const PastFormula *formula, const Machine *machine, Step step,
                              PastValues past) {
    Instant now = {machine, step, past & ~BEFORE_THE_START};
    for (guint i = 0; i < formula->operators->len; i++) {
        const Expr *written = formula->operators->pdata[i];
        const bool is_open = written->op == EXPR_ONCE || past == BEFORE_THE_START;
        if (is_open && expr_evaluate(formula->operands->pdata[i], read_instant, &now)) now.values |= 1U << i;
    }
    return (FactReading){expr_evaluate(formula->whole, read_instant, &now), now.values};
}
