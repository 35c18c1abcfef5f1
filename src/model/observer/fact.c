#include "model/observer/fact.h"

#include "base/limits.h"
#include "expr/evaluate.h"

G_STATIC_ASSERT(1 << LIMIT_PAST_OPERATORS <= BEFORE_THE_RUN);

/* The skeletons below are Boolean expressions whose variables are the operators, and then the conditions. */
enum { FIRST_CONDITION = LIMIT_PAST_OPERATORS };

typedef struct PastOperator {
    ExprOp op;
    const Expr *operand; /* a skeleton, which reads only earlier operators */
} PastOperator;

struct FactMonitor {
    ExprPool *pool;
    const Expr *skeleton;
    PastOperator operators[LIMIT_PAST_OPERATORS];
    size_t operator_count;
    GPtrArray *conditions;
    GHashTable *with_past; /* the parts of the fact that contain an operator */
    GHashTable *variables; /* a condition or an operator -> its variable */
    Interner letters;
    Interner steps; /* a Past and a FactLetter -> FactStep */
};

/* An ExprReplacer. */
static const Expr *skeleton_of(void *context, const Expr *expr) {
    FactMonitor *monitor = context;
    const bool is_condition = !g_hash_table_contains(monitor->with_past, expr);
    if (!is_condition && !expr_is_past(expr)) return NULL;
    const Expr *variable = g_hash_table_lookup(monitor->variables, expr);
    if (variable) return variable;
    VariableId id = FIRST_CONDITION + monitor->conditions->len;
    if (is_condition) {
        g_ptr_array_add(monitor->conditions, (void *)expr);
    } else {
        const Expr *operand = expr_replace(monitor->pool, expr->args[0], skeleton_of, monitor);
        g_assert(monitor->operator_count < LIMIT_PAST_OPERATORS);
        id = (VariableId)monitor->operator_count++;
        monitor->operators[id] = (PastOperator){expr->op, operand};
    }
    variable = expr_var(monitor->pool, SORT(SORT_BOOL), id, 0);
    g_hash_table_insert(monitor->variables, (void *)expr, (void *)variable);
    return variable;
}

FactMonitor *fact_monitor_new(Arena *arena, const Expr *fact) {
    g_autoptr(GHashTable) with_past = g_hash_table_new(NULL, NULL), variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) parts = expr_parts(fact);
    for (size_t i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        bool has_past = expr_is_past(part);
        for (size_t k = 0; k < part->count; k++) has_past |= g_hash_table_contains(with_past, part->args[k]);
        if (has_past) g_hash_table_add(with_past, (void *)part);
    }
    FactMonitor *monitor = ARENA_NEW(arena, FactMonitor, 1);
    *monitor = (FactMonitor){.pool = arena_adopt(arena, expr_pool_new(), (GDestroyNotify)expr_pool_free),
                             .conditions = arena_pointers(arena),
                             .with_past = with_past,
                             .variables = variables};
    monitor->skeleton = expr_replace(monitor->pool, fact, skeleton_of, monitor);
    monitor->with_past = monitor->variables = NULL;
    interner_init_in(arena, &monitor->letters, 0);
    interner_init_in(arena, &monitor->steps, sizeof(FactStep));
    return monitor;
}

const Expr *const *fact_conditions(const FactMonitor *monitor, size_t *count) {
    *count = monitor->conditions->len;
    return (const Expr *const *)monitor->conditions->pdata;
}

FactLetter fact_letter(FactMonitor *monitor, const uint32_t *values) {
    return interner_add(&monitor->letters, values, monitor->conditions->len);
}

Past fact_first_past(const FactMonitor *monitor) { return monitor->operator_count ? BEFORE_THE_RUN : 0; }

typedef struct Moment {
    FactMonitor *monitor;
    Past past;
    const uint32_t *conditions;
} Moment;

static Value read_moment(const void *context, VariableId variable, G_GNUC_UNUSED Frame frame) {
    const Moment *moment = context;
    return variable < FIRST_CONDITION ? moment->past >> variable & 1
                                      : moment->conditions[variable - FIRST_CONDITION];
}

/* An ExprReplacer: the operators whose values will not change again become constants. */
static const Expr *lasting_value(void *context, const Expr *expr) {
    const Moment *moment = context;
    if (expr->op != EXPR_VAR || expr->variable >= FIRST_CONDITION) return NULL;
    const bool value = moment->past >> expr->variable & 1;
    const bool lasts = value || moment->monitor->operators[expr->variable].op == EXPR_INITIALLY;
    return lasts ? expr_bool(moment->monitor->pool, value) : NULL;
}

FactStep fact_step(FactMonitor *monitor, Past past, FactLetter letter) {
    FactStep *step;
    if (interner_recall(&monitor->steps, WORDS(past, letter), &step)) return *step;
    const bool is_first = past == BEFORE_THE_RUN;
    Moment moment = {monitor, is_first ? 0 : past, monitor->letters.sequences[letter]->words};
    for (size_t i = 0; i < monitor->operator_count; i++) {
        const PastOperator *entry = &monitor->operators[i];
        if ((is_first || entry->op == EXPR_ONCE) && expr_evaluate(entry->operand, read_moment, &moment))
            moment.past |= 1U << i;
    }
    const Expr *later = expr_replace(monitor->pool, monitor->skeleton, lasting_value, &moment);
    const Truth constant = later->value ? TRUTH_TRUE : TRUTH_FALSE;
    return *step = (FactStep){.is_true = expr_evaluate(monitor->skeleton, read_moment, &moment),
                              .past = moment.past,
                              .outlook = later->op == EXPR_CONST ? constant : TRUTH_UNKNOWN};
}
