#include "engine/hyper/knows_by_search.h"

#include "base/interner.h"
#include "model/joint_step.h"

/* It looks for a run that shows the observations, and has the fact false at the one with index `doubted`. */
typedef struct AlibiSearch {
    const Machine *world;
    const Knowledge *knowledge;
    const Value *observations; /* without a clock, with repeats removed */
    size_t count, doubted;
    GPtrArray *past_operators;
    Interner visited;
} AlibiSearch;

/* A beginning of a run, as far as its future depends on it. */
typedef struct Beginning {
    State state;
    uint32_t observed; /* how many of the observations it has shown */
    uint32_t past;     /* a bit for each past operator: its value at the last step */
    uint32_t was_false;
} Beginning;

static bool is_true(const AlibiSearch *search, const Expr *fact, Beginning before, Step step) {
#define ARG(i) is_true(search, fact->args[i], before, step)
    guint index = 0;
    const bool held = g_ptr_array_find(search->past_operators, fact, &index) && before.past >> index & 1;
    if (fact->op == EXPR_ONCE) return held || ARG(0);
    if (fact->op == EXPR_INITIALLY) return before.observed ? held : ARG(0);
    if (fact->op == EXPR_NOT) return !ARG(0);
    if (fact->op == EXPR_EQ && fact->args[0]->sort.kind == SORT_BOOL) return ARG(0) == ARG(1);
    if (!expr_is_connective(fact)) return machine_evaluate(search->world, fact, step);
    size_t true_count = 0;
    for (size_t i = 0; i < fact->count; i++) true_count += ARG(i);
    return fact->op == EXPR_AND ? true_count == fact->count : true_count > 0;
#undef ARG
}

static bool shows(const AlibiSearch *search, Step step, size_t index) {
    const Knowledge *knowledge = search->knowledge;
    const Value *values = search->observations + index * knowledge->view_count;
    for (size_t i = 0; i < knowledge->view_count; i++)
        if (machine_evaluate(search->world, knowledge->view[i], step) != values[i]) return false;
    return true;
}

static bool leads_to_alibi(AlibiSearch *search, Beginning run);

static bool goes_on_to_alibi(AlibiSearch *search, Beginning run, Step step, uint32_t index) {
    if (index >= search->count || !shows(search, step, index)) return false;
    Beginning longer = {step.to, index + 1, 0, run.was_false};
    longer.was_false |= index == search->doubted && !is_true(search, search->knowledge->fact, run, step);
    for (guint i = 0; i < search->past_operators->len; i++)
        longer.past |= (uint32_t)is_true(search, search->past_operators->pdata[i], run, step) << i;
    return leads_to_alibi(search, longer);
}

static bool leads_to_alibi(AlibiSearch *search, Beginning run) {
    if (run.observed == search->count && run.was_false) return true;
    const uint32_t known = search->visited.count;
    if (interner_add(&search->visited, WORDS(run.state, run.observed, run.past, run.was_false)) < known)
        return false;
    g_autofree Step *moves = g_new(Step, search->world->most_moves);
    const bool may_linger = search->knowledge->is_clockless && run.observed;
    for (size_t i = machine_moves(search->world, run.state, moves); i-- > 0;)
        if (goes_on_to_alibi(search, run, moves[i], run.observed) ||
            (may_linger && goes_on_to_alibi(search, run, moves[i], run.observed - 1)))
            return true;
    return false;
}

static bool has_alibi(AlibiSearch *search) {
    interner_remove_all(&search->visited);
    for (size_t i = 0; i < search->world->initial_count; i++)
        if (leads_to_alibi(search, (Beginning){.state = search->world->initial[i]})) return true;
    return false;
}

bool knows_by_search(const Machine *world, const Knowledge *knowledge, const Value *seen, size_t length) {
    const size_t width = knowledge->view_count, size = width * sizeof(Value);
    g_autoptr(GArray) observations = g_array_new(false, false, (guint)size);
    for (const Value *values = seen; values < seen + length * width; values += width)
        if (!knowledge->is_clockless || values == seen || memcmp(values, values - width, size) != 0)
            g_array_append_vals(observations, values, 1);
    g_autoptr(GPtrArray) parts = expr_parts(knowledge->fact), past_operators = g_ptr_array_new();
    for (guint i = 0; i < parts->len; i++)
        if (expr_is_past(parts->pdata[i])) g_ptr_array_add(past_operators, parts->pdata[i]);
    AlibiSearch search = {.world = world,
                          .knowledge = knowledge,
                          .observations = (const Value *)observations->data,
                          .count = observations->len,
                          .past_operators = past_operators,
                          .visited = interner_new(0)};
    bool knows = false;
    for (size_t ago = 0; !knows && ago < search.count && ago <= (size_t)knowledge->look_back; ago++) {
        search.doubted = search.count - 1 - ago;
        knows = !has_alibi(&search);
    }
    interner_clear(&search.visited);
    return knows;
}
