#include "engine/hyper/brute_force.h"

#include "base/interner.h"
#include "check/evaluate.h"
#include "engine/hyper/knows_by_search.h"
#include "expr/evaluate.h"
#include "logic/hyper/knowledge_uses.h"

enum {
    MOST_RUNS = 3000,
    MOST_TUPLES = 20000,
    MOST_FRAMES = 8,
    MOST_COSTS = 4,
    MOST_VARIABLES = 24 + MOST_COSTS,
    MOST_KNOWLEDGE = 40
};

/* A run is the values that the formula can read along it, step by step, so runs that look alike count once.
 */
typedef struct Side {
    Quantifier quantifier;
    /* By slot_of its variable: one more than the place among a step's values, or 0. */
    int columns[MOST_VARIABLES + MOST_KNOWLEDGE];
    int width;
    GPtrArray *runs; /* GBytes */
    const Value *chosen;
    const Machine *world;
    const Knowledge *knowledge; /* the spec's */
    Interner *known;            /* what was seen, and the index of a Knowledge -> bool */
} Side;

typedef struct Enumeration {
    const Spec *spec;
    size_t length, count;
    Side sides[MOST_FRAMES];
    Quantifier timing;
    const Result *shown; /* or NULL */
    size_t shown_length;
    size_t *positions; /* [step * count + frame] */
    size_t step, tuples;
    size_t leading;
    GArray *scores; /* or NULL: that of each plan */
} Enumeration;

enum { FIRST_COST_SLOT = MOST_VARIABLES - MOST_COSTS };

static VariableId variable_in(size_t slot) {
    return slot < FIRST_COST_SLOT ? slot : FIRST_COST_VARIABLE + slot - FIRST_COST_SLOT;
}

static size_t slot_of(VariableId variable) {
    if (variable_is_cost(variable)) return FIRST_COST_SLOT + variable - FIRST_COST_VARIABLE;
    g_assert(variable < FIRST_COST_SLOT || knowledge_index(variable) < MOST_KNOWLEDGE);
    return variable < MOST_VARIABLES ? variable : MOST_VARIABLES + knowledge_index(variable);
}

static void watch(Side *side, VariableId variable) {
    if (!side->columns[slot_of(variable)]) side->columns[slot_of(variable)] = ++side->width;
}

/* `sides` are by the expression's frames. */
static void watch_expr(const Spec *spec, Side *sides, const Expr *expr) {
    if (expr->op == EXPR_VAR) watch(&sides[expr->frame], expr->variable);
    const Knowledge *knowledge = expr_is_knowledge(expr) ? spec_knowledge_of(spec, expr) : NULL;
    for (size_t i = 0; knowledge && i < knowledge->view_count; i++)
        watch_expr(spec, &sides[expr->frame], knowledge->view[i]);
    for (size_t i = 0; i < expr->count; i++) {
        Side *side = &sides[expr->args[i]->frame];
        if (expr->op == EXPR_APART) watch(side, VAR_PASSAGE), watch(side, VAR_ORIGIN);
        if (expr->op == EXPR_DIST) watch(side, VAR_X), watch(side, VAR_Y);
        watch_expr(spec, sides, expr->args[i]);
    }
}

static void watch_formula(Enumeration *all, const Formula *formula) {
    if (formula->state) watch_expr(all->spec, all->sides, formula->state);
    for (size_t i = 0; i < formula->count; i++) watch_formula(all, formula->args[i]);
}

typedef struct Row {
    const Side *side;
    const Value *values;
} Row;

static Value read_row(const void *context, VariableId variable, G_GNUC_UNUSED Frame frame) {
    const Row *row = context;
    return row->values[row->side->columns[slot_of(variable)] - 1];
}

static bool knows_at_end(const Side *side, size_t index, const Value *run, size_t length) {
    const Knowledge *knowledge = &side->knowledge[index];
    const size_t width = knowledge->view_count, count = length * width;
    g_autofree Value *seen = g_new(Value, count + 1);
    for (size_t at = 0; at < count; at++)
        seen[at] = expr_evaluate(knowledge->view[at % width], read_row,
                                 &(Row){side, run + at / width * side->width});
    seen[count] = (Value)index;
    g_autofree uint32_t *key = g_memdup2(seen, (count + 1) * sizeof(Value));
    bool *knows;
    if (!interner_recall(side->known, key, 2 * (count + 1), &knows))
        *knows = knows_by_search(side->world, knowledge, seen, length);
    return *knows;
}

/* A run is followed by the state that it has come to. */
static GBytes *extended(const Side *side, const Machine *machine, GBytes *run, Step step, bool is_last) {
    const size_t known = g_bytes_get_size(run) / sizeof(Value) - 1,
                 size = (known + side->width + 1) * sizeof(Value);
    Value *values = memcpy(g_malloc(size), g_bytes_get_data(run, NULL), known * sizeof(Value));
    for (size_t slot = 0; slot < MOST_VARIABLES; slot++)
        if (side->columns[slot])
            values[known + side->columns[slot] - 1] = machine_value(machine, variable_in(slot), step);
    for (size_t index = 0; index < MOST_KNOWLEDGE; index++) {
        const int column = side->columns[MOST_VARIABLES + index];
        if (column) values[known + column - 1] = knows_at_end(side, index, values, known / side->width + 1);
    }
    values[known + side->width] = is_last ? 0 : step.to;
    return g_bytes_new_take(values, size);
}

static GPtrArray *new_runs(void) { return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref); }

/* A reader sees the state and the action of a step. Where it leads counts only for `apart`. */
static GPtrArray *longer_runs(const Side *side, const Machine *machine, const Step *shown, bool knows_target,
                              bool is_last) {
    GPtrArray *longer = new_runs();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    for (size_t i = 0; i < side->runs->len; i++) {
        size_t size;
        const Value *values = g_bytes_get_data(side->runs->pdata[i], &size);
        const size_t count = machine_moves(machine, (State)values[size / sizeof(Value) - 1], moves);
        for (const Step *move = moves; move < moves + count; move++) {
            if (shown && (move->state != shown->state || move->action != shown->action)) continue;
            if (shown && knows_target && move->to != shown->to) continue;
            g_autoptr(GBytes) run = extended(side, machine, side->runs->pdata[i], *move, is_last);
            if (g_hash_table_contains(seen, run)) continue;
            g_hash_table_add(seen, run);
            g_ptr_array_add(longer, g_steal_pointer(&run));
        }
    }
    return longer;
}

static bool list_runs(const Enumeration *all, Side *side, const Machine *machine, const Trace *shown) {
    for (size_t i = 0; i < machine->initial_count; i++)
        g_ptr_array_add(side->runs, g_bytes_new(&(Value){machine->initial[i]}, sizeof(Value)));
    for (size_t step = 0; step < all->length && side->runs->len <= MOST_RUNS; step++) {
        const Step *fixed = shown && step < all->shown_length ? &shown->steps[step] : NULL;
        const bool knows_target = side->columns[VAR_PASSAGE] && fixed && all->shown_length == shown->length;
        GPtrArray *longer = longer_runs(side, machine, fixed, knows_target, step + 1 == all->length);
        g_ptr_array_unref(side->runs);
        side->runs = longer;
    }
    return side->runs->len <= MOST_RUNS;
}

static Value read_variable(const void *context, VariableId variable, Frame frame) {
    const Enumeration *all = context;
    const Side *side = &all->sides[frame];
    const size_t position = all->positions[all->step * all->count + frame];
    return read_row(&(Row){side, side->chosen + position * side->width}, variable, frame);
}

static bool state_holds(const void *context, const Expr *state, size_t step) {
    Enumeration *all = (Enumeration *)context;
    all->step = step;
    return expr_evaluate(state, read_variable, all);
}

/* The quantifier's best choice so far. No other matters once it leaves the interval from `low` to `high`. */
typedef struct Choice {
    Quantifier quantifier;
    Time low, high;
} Choice;

static bool is_open(const Enumeration *all, const Choice *choice) {
    return choice->low < choice->high && all->tuples <= MOST_TUPLES;
}

static void consider(Choice *choice, Time done) {
    if (choice->quantifier == EXISTS)
        choice->high = MIN(choice->high, MAX(done, choice->low));
    else
        choice->low = MAX(choice->low, MIN(done, choice->high));
}

static Time chosen(const Choice *choice) { return choice->quantifier == EXISTS ? choice->high : choice->low; }

/* Lets the traces in the set `moving` advance into `step`. False if the timing may not. */
static bool advance(Enumeration *all, size_t step, unsigned moving) {
    const Result *shown = all->shown;
    const bool is_fixed =
        shown && shown->advances && step <= shown->advance_steps && step < all->shown_length;
    for (size_t frame = 0; frame < all->count; frame++) {
        const bool moves = moving >> frame & 1;
        const size_t position = all->positions[step * all->count + frame] =
            all->positions[(step - 1) * all->count + frame] + moves;
        if (is_fixed && moves != shown->advances[(step - 1) * all->count + frame]) return false;
        if ((Time)(step - position) > (all->spec->timing.present ? all->spec->timing.drift : 0)) return false;
    }
    return true;
}

static Time over_timings(Enumeration *all, size_t step, Time low, Time high) {
    if (step == all->length) {
        all->tuples++;
        return formula_done(all->spec->body, &(Word){all->length, state_holds, all}, 0);
    }
    Choice choice = {all->timing, low, high};
    for (unsigned moving = 1; moving < 1U << all->count && is_open(all, &choice); moving++)
        if (advance(all, step, moving))
            consider(&choice, over_timings(all, step + 1, choice.low, choice.high));
    return chosen(&choice);
}

static Time over_runs(Enumeration *all, size_t frame, Time low, Time high) {
    if (frame == all->count) return over_timings(all, 1, low, high);
    Side *side = &all->sides[frame];
    Choice choice = {side->quantifier, low, high};
    for (size_t i = 0; i < side->runs->len && is_open(all, &choice); i++) {
        side->chosen = g_bytes_get_data(side->runs->pdata[i], NULL);
        consider(&choice, over_runs(all, frame + 1, choice.low, choice.high));
    }
    return chosen(&choice);
}

static Value value_at(Enumeration *all, const Expr *expr, Time step) {
    all->step = step;
    return expr_evaluate(expr, read_variable, all);
}

static Cost term_cost(Enumeration *all, const ObjectiveTerm *term, Time done) {
    if (term->kind == TERM_DONE) return done;
    if (term->kind == TERM_FINISH)
        return MIN(done, formula_done(term->formula, &(Word){all->length, state_holds, all}, 0));
    Cost cost = 0;
    for (Time step = 0; step <= done; step++) {
        const Value value = value_at(all, term->expr, step);
        if (term->kind == TERM_TOTAL && step < done) cost += value;
        if (term->kind == TERM_SETTLED && !value) cost = step + 1;
    }
    return cost;
}

static void over_plans(Enumeration *all, size_t frame) {
    Side *side = &all->sides[frame];
    for (size_t i = 0; frame < all->leading && i < side->runs->len && all->tuples <= MOST_TUPLES; i++) {
        side->chosen = g_bytes_get_data(side->runs->pdata[i], NULL);
        over_plans(all, frame + 1);
    }
    const Time done = frame < all->leading ? NEVER : over_runs(all, frame, 0, NEVER);
    if (done == NEVER) return;
    const Spec *spec = all->spec;
    for (size_t at = 0; at < all->length * all->count; at++) all->positions[at] = at / all->count;
    Score score = {0};
    score.of[spec->objective_count] = done;
    for (size_t i = 0; i < spec->objective_count; i++)
        for (size_t k = 0; k < spec->objectives[i].term_count; k++)
            score.of[i] += term_cost(all, &spec->objectives[i].terms[k], done);
    g_array_append_val(all->scores, score);
}

static void watch_objectives(Enumeration *all) {
    for (size_t i = 0; i < all->spec->objective_count; i++) {
        const Objective *objective = &all->spec->objectives[i];
        for (const ObjectiveTerm *term = objective->terms; term < objective->terms + objective->term_count;
             term++) {
            if (term->expr) watch_expr(all->spec, all->sides, term->expr);
            if (term->formula) watch_formula(all, term->formula);
        }
    }
}

static Quantifier opposite(Quantifier quantifier) { return quantifier == EXISTS ? FORALL : EXISTS; }

static Time enumerate(const Problem *problem, const Result *result, size_t length, GArray *scores) {
    const Spec *spec = problem->spec;
    const size_t steps = spec->body->bound + 1, count = spec->binder_count;
    g_assert(count <= MOST_FRAMES);
    g_autofree size_t *positions = g_new0(size_t, steps * count);
    Enumeration all = {.spec = spec,
                       .length = steps,
                       .count = count,
                       .timing = result && result->advances ? opposite(spec->timing.quantifier)
                                                            : spec->timing.quantifier,
                       .shown = result,
                       .shown_length = length,
                       .positions = positions,
                       .leading = problem_leading_count(problem),
                       .scores = scores};
    if (scores) watch_objectives(&all);
    watch_formula(&all, spec->body);
    bool fits = true;
    for (size_t frame = 0; frame < count; frame++) {
        const Trace *shown =
            result && frame < problem_leading_count(problem) ? result_trace(result, frame) : NULL;
        Side *side = &all.sides[frame];
        side->quantifier =
            shown ? opposite(spec->binders[frame].quantifier) : spec->binders[frame].quantifier;
        g_auto(Interner) known = interner_new(sizeof(bool));
        side->world = problem_world(problem, frame);
        side->knowledge = spec->knowledge;
        side->known = &known;
        side->runs = new_runs();
        fits = fits && list_runs(&all, side, problem->machines[frame], shown);
    }
    if (fits && scores) over_plans(&all, 0);
    const Time done = !fits ? TOO_LARGE : scores ? 0 : over_runs(&all, 0, 0, NEVER);
    for (size_t frame = 0; frame < count; frame++) g_ptr_array_unref(all.sides[frame].runs);
    return all.tuples <= MOST_TUPLES ? done : TOO_LARGE;
}

Time brute_force_after(const Problem *problem, const Result *result, size_t length) {
    return enumerate(problem, result, length, NULL);
}

static int compare_scores(const void *a, const void *b) { return score_compare(a, b); }

GArray *brute_force_scores(const Problem *problem) {
    g_autoptr(GArray) scores = g_array_new(false, false, sizeof(Score));
    if (enumerate(problem, NULL, 0, scores) == TOO_LARGE) return NULL;
    g_array_sort(scores, compare_scores);
    return g_steal_pointer(&scores);
}

Time brute_force(const Problem *problem) { return brute_force_after(problem, NULL, 0); }
