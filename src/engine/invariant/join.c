#include "engine/invariant/join.h"

#include "base/limits.h"
#include "expr/evaluate.h"
#include "model/distance.h"
#include <stdlib.h>

enum { SHORT_LIST = 16, MOST_CASES = 256, INDEX_WORK = 4 };

typedef struct Entry {
    uint64_t key;
    size_t index;
} Entry;

/* What is decided when one trace takes its step. */
typedef struct Level {
    GPtrArray *filters;       /* conjuncts about this trace alone */
    GPtrArray *tests;         /* those that tie it to earlier ones */
    GPtrArray *own, *earlier; /* the two sides of the equalities among the tests */
    Frame near;
    Value radius;    /* a test keeps this trace within that distance of an earlier one; or negative */
    GArray *entries; /* during a run on a long list: the steps that pass the filters, by key */
    bool is_tied;    /* a test of a later trace mentions this one */
    bool is_futile;  /* during a descent: the later traces have no steps, whichever this one takes */
} Level;

struct Join {
    const Problem *problem;
    size_t count;
    Level *levels;
    Step *steps;
    size_t found;

    const Choices *choices;
    JoinVisitor *visit;
    void *context;
    int64_t *work;
};

typedef struct Tuple {
    const Machine *const *machines;
    const Step *steps;
} Tuple;

static Value read_tuple(const void *context, VariableId variable, Frame frame) {
    const Tuple *tuple = context;
    return machine_value(tuple->machines[frame], variable, tuple->steps[frame]);
}

Value join_value(const Problem *problem, const Expr *expr, const Step *steps) {
    return expr_evaluate(expr, read_tuple, &(Tuple){problem->machines, steps});
}

Frames join_frames(const Expr *expr) {
    g_autoptr(GPtrArray) parts = expr_parts(expr);
    Frames frames = {-1, -1};
    for (size_t i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        const int frame = (int)part->frame;
        if (part->op == EXPR_VAR)
            frames = (Frames){frames.first < 0 ? frame : MIN(frames.first, frame), MAX(frames.last, frame)};
    }
    return frames;
}

bool join_reads_moves(const Expr *expr) {
    g_autoptr(GPtrArray) parts = expr_parts(expr);
    bool reads = false;
    for (size_t i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        reads |= part->op == EXPR_APART ||
                 (part->op == EXPR_VAR && (part->variable == VAR_ACTION || part->variable == VAR_PASSAGE));
    }
    return reads;
}

/* dist <= k and dist < k, or the negation of k < dist or k <= dist */
static void note_radius(Level *level, const Expr *conjunct) {
    const bool negated = conjunct->op == EXPR_NOT;
    const Expr *test = negated ? conjunct->args[0] : conjunct;
    if (test->op != EXPR_LT && test->op != EXPR_LE) return;
    const Expr *dist = test->args[negated], *limit = test->args[!negated];
    if (dist->op != EXPR_DIST || limit->op != EXPR_CONST || limit->value > LIMIT_MAP_SIDE) return;
    level->near = MIN(dist->args[0]->frame, dist->args[1]->frame);
    level->radius = MAX(limit->value, 0);
}

static void place(const Join *join, const Expr *conjunct) {
    const Frames frames = join_frames(conjunct);
    Level *level = &join->levels[MAX(frames.last, 0)];
    if (frames.first != frames.last) note_radius(level, conjunct);
    g_ptr_array_add(frames.first == frames.last ? level->filters : level->tests, (void *)conjunct);
    g_autoptr(GPtrArray) parts = expr_parts(conjunct);
    for (size_t i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        if (part->op == EXPR_VAR && (int)part->frame < frames.last) join->levels[part->frame].is_tied = true;
    }
    for (size_t side = 0; conjunct->op == EXPR_EQ && frames.first != frames.last && side < 2; side++) {
        if (join_frames(conjunct->args[side]).first != frames.last ||
            join_frames(conjunct->args[!side]).last == frames.last)
            continue;
        g_ptr_array_add(level->own, (void *)conjunct->args[side]);
        g_ptr_array_add(level->earlier, (void *)conjunct->args[!side]);
    }
}

Join *join_new(const Problem *problem, const Expr *condition) {
    const size_t count = problem->spec->binder_count;
    Join *join = g_new(Join, 1);
    *join = (Join){problem, count, g_new(Level, count), .steps = g_new(Step, count)};
    for (size_t i = 0; i < count; i++)
        join->levels[i] = (Level){g_ptr_array_new(), g_ptr_array_new(),
                                  g_ptr_array_new(), g_ptr_array_new(),
                                  .radius = -1,      .entries = g_array_new(false, false, sizeof(Entry))};
    for (size_t i = 0; i < expr_conjunct_count(condition) && !expr_is_bool(condition, true); i++)
        place(join, expr_conjunct(condition, i));
    return join;
}

void join_free(Join *join) {
    if (!join) return;
    for (const Level *level = join->levels; level < join->levels + join->count; level++) {
        g_ptr_array_unref(level->filters);
        g_ptr_array_unref(level->tests);
        g_ptr_array_unref(level->own);
        g_ptr_array_unref(level->earlier);
        g_array_unref(level->entries);
    }
    g_free(join->levels);
    g_free(join->steps);
    g_free(join);
}

static bool all_true(const Join *join, const GPtrArray *conditions) {
    for (size_t i = 0; i < conditions->len; i++)
        if (!join_value(join->problem, conditions->pdata[i], join->steps)) return false;
    return true;
}

static uint64_t key_of(const Join *join, const GPtrArray *sides) {
    uint64_t key = 0;
    for (size_t i = 0; i < sides->len; i++)
        key = (key + (uint64_t)join_value(join->problem, sides->pdata[i], join->steps)) * 0x9E3779B97F4A7C15U;
    return key;
}

static bool goes_by_cell(const Level *level) { return !level->own->len && level->radius >= 0; }

static Value cell_of(const Join *join, Frame frame) {
    return machine_pos(join->problem->machines[frame], join->steps[frame].state);
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static void build_index(const Join *join, size_t frame) {
    const Level *level = &join->levels[frame];
    g_array_set_size(level->entries, 0);
    *join->work -= INDEX_WORK * (int64_t)join->choices[frame].count;
    for (size_t i = 0; i < join->choices[frame].count && !budget_stopped(join->problem->budget); i++) {
        join->steps[frame] = join->choices[frame].steps[i];
        if (all_true(join, level->filters))
            g_array_append_val(level->entries, ((Entry){goes_by_cell(level) ? (uint64_t)cell_of(join, frame)
                                                                            : key_of(join, level->own),
                                                        i}));
    }
    if (level->own->len || goes_by_cell(level)) g_array_sort(level->entries, compare_entries); /* stable */
}

static bool descend(Join *join, size_t frame);

static bool try_step(Join *join, size_t frame, size_t index, bool filtered) {
    Level *level = &join->levels[frame];
    join->steps[frame] = join->choices[frame].steps[index];
    if (--*join->work < 0 || budget_stopped(join->problem->budget)) return false;
    if (!(filtered || all_true(join, level->filters)) || !all_true(join, level->tests)) return true;
    if (frame + 1 == join->count) {
        join->found++;
        return join->visit(join->context, join->steps);
    }
    const size_t before = join->found;
    const bool goes_on = descend(join, frame + 1);
    level->is_futile = !level->is_tied && join->found == before;
    return goes_on;
}

static bool try_keys(Join *join, size_t frame, uint64_t first, uint64_t last) {
    const GArray *index = join->levels[frame].entries;
    const Entry *entries = (const Entry *)index->data;
    size_t low = 0;
    for (size_t high = index->len; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (entries[middle].key < first)
            low = middle + 1;
        else
            high = middle;
    }
    --*join->work;
    for (; low < index->len && entries[low].key <= last && !join->levels[frame].is_futile; low++)
        if (!try_step(join, frame, entries[low].index, true)) return false;
    return true;
}

static bool descend_by_index(Join *join, size_t frame) {
    const Level *level = &join->levels[frame];
    if (!goes_by_cell(level)) {
        const uint64_t key = key_of(join, level->earlier);
        return try_keys(join, frame, key, key);
    }
    const Grid *grid = join->problem->machines[frame]->grid;
    const int x = grid_x(grid, cell_of(join, level->near)), y = grid_y(grid, cell_of(join, level->near)),
              radius = (int)level->radius;
    for (int row = MAX(y - radius, 0); row <= MIN(y + radius, grid->height - 1); row++) {
        const int reach = radius - ABS(row - y);
        if (!try_keys(join, frame, grid_cell(grid, MAX(x - reach, 0), row),
                      grid_cell(grid, MIN(x + reach, grid->width - 1), row)))
            return false;
    }
    return true;
}

static bool has_index(const Join *join, size_t frame) {
    const Level *level = &join->levels[frame];
    return join->choices[frame].count > SHORT_LIST && (level->filters->len || level->tests->len);
}

static bool descend(Join *join, size_t frame) {
    Level *level = &join->levels[frame];
    level->is_futile = false;
    if (has_index(join, frame)) return descend_by_index(join, frame);
    for (size_t i = 0; i < join->choices[frame].count && !level->is_futile; i++)
        if (!try_step(join, frame, i, false)) return false;
    return true;
}

bool join_run(Join *join, const Choices *choices, JoinVisitor *visit, void *context, int64_t *work) {
    join->choices = choices;
    join->visit = visit;
    join->context = context;
    join->work = work;
    for (size_t frame = 0; frame < join->count; frame++)
        if (has_index(join, frame)) build_index(join, frame);
    return descend(join, 0) && !budget_stopped(join->problem->budget);
}

static GArray *steps_from(const Machine *machine, Offer offer, const Budget *budget) {
    const bool only_initial = offer == OFFER_INITIAL_STEPS;
    g_autofree int32_t *distances =
        only_initial ? NULL : distances_from(machine, machine->initial, machine->initial_count, NULL);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    GArray *steps = g_array_new(false, false, sizeof(Step));
    const size_t states = only_initial ? machine->initial_count : machine->state_count;
    for (size_t i = 0; i < states && (only_initial || !budget_stopped(budget)); i++) {
        if (!only_initial && distances[i] == UNREACHABLE) continue;
        const size_t count = machine_moves(machine, only_initial ? machine->initial[i] : i, moves);
        g_array_append_vals(steps, moves, offer == OFFER_REACHABLE_STATES ? MIN(count, 1) : count);
    }
    return steps;
}

GPtrArray *join_offer_all(const Problem *problem, Offer offer, Choices *choices) {
    const Machine *const *machines = problem->machines;
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t frame = 0; frame < problem->spec->binder_count; frame++) {
        GArray *steps = frame && machines[frame] == machines[frame - 1]
                            ? g_array_ref(lists->pdata[frame - 1])
                            : steps_from(machines[frame], offer, problem->budget);
        g_ptr_array_add(lists, steps);
        choices[frame] = (Choices){(Step *)steps->data, steps->len};
    }
    return lists;
}

static const Expr *keep_all(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const Expr *expr) { return NULL; }

Always join_copy_always(const Problem *problem, ExprPool *pool) {
    const Always *always = &problem->spec->always;
    return (Always){expr_replace(pool, always->start, keep_all, NULL),
                    expr_replace(pool, always->assumption, keep_all, NULL),
                    expr_replace(pool, always->goal, keep_all, NULL)};
}

static const Expr *agree_in(ExprPool *pool, VariableId variable, Frame a, Frame b) {
    return expr_binary(pool, EXPR_EQ, expr_var(pool, SORT(SORT_INT), variable, a),
                       expr_var(pool, SORT(SORT_INT), variable, b));
}

static const Expr *head_on(ExprPool *pool, Frame a, Frame b) {
    const Expr *same_passage = agree_in(pool, VAR_PASSAGE, a, b);
    return expr_binary(pool, EXPR_AND, same_passage, expr_not(pool, agree_in(pool, VAR_ORIGIN, a, b)));
}

/* Adds conjunctions, one of which is true just when `expr` is false. Equalities among them make joins fast.
 */
static void ways_to_fail(ExprPool *pool, const Expr *expr, GPtrArray *ways) {
    const bool few = ways->len + expr->count * (expr->op == EXPR_APART ? expr->count : 1) <= MOST_CASES;
    if (few && expr->op == EXPR_AND) {
        for (size_t i = 0; i < expr->count; i++) ways_to_fail(pool, expr->args[i], ways);
    } else if (few && expr->op == EXPR_APART) {
        for (size_t i = 0; i < expr->count; i++)
            for (size_t j = 0; j < i; j++) {
                g_ptr_array_add(ways, (void *)expr_binary(pool, EXPR_EQ, expr->args[j], expr->args[i]));
                g_ptr_array_add(ways, (void *)head_on(pool, expr->args[j]->frame, expr->args[i]->frame));
            }
    } else {
        const Expr *way = expr->op == EXPR_OR ? expr_bool(pool, true) : expr_not(pool, expr);
        for (size_t i = 0; expr->op == EXPR_OR && i < expr->count; i++)
            way = expr_binary(pool, EXPR_AND, way, expr_not(pool, expr->args[i]));
        g_ptr_array_add(ways, (void *)way);
    }
}

GPtrArray *join_failures(const Problem *problem, ExprPool *pool, const Expr *goal, const Expr *given) {
    g_autoptr(GPtrArray) ways = g_ptr_array_new();
    ways_to_fail(pool, goal, ways);
    GPtrArray *joins = g_ptr_array_new_with_free_func((GDestroyNotify)join_free);
    for (size_t i = 0; i < ways->len; i++)
        g_ptr_array_add(joins, join_new(problem, expr_binary(pool, EXPR_AND, ways->pdata[i], given)));
    return joins;
}
