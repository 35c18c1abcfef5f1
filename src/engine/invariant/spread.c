#include "engine/invariant/spread.h"

#include "engine/invariant/join.h"

enum { MOST_STRANDS = 64, START_WORK = 1000000, MOST_BYTES = 200 << 20 };

/* A strand has a set of steps for each trace, all of whose combinations occur together. If the start ties the
 * traces, each tuple of first states is a strand; else there is one. */
struct Spread {
    const Problem *problem;
    size_t count;
    ExprPool *pool;
    GPtrArray *failures;  /* Join */
    const Expr **allowed; /* by trace: its part of the assumption */
    GPtrArray *starts;    /* [strand * count + trace]: a GArray of Step */
    GPtrArray *layers;    /* from step 1 on: GBytes with a bit for each state of each trace of each strand */
    GHashTable *seen;     /* the layers */
    size_t *offsets;      /* of each trace's bits within a strand's; then the size of a strand */
    Step *tuple;
    size_t ways_to_start;

    bool grows;   /* a layer includes the one before, as where traces can wait; so all later ones do */
    bool repeats; /* the last layer is one that came before */
    size_t clear; /* the goal is true at the steps below this */
    size_t failing, failing_strand; /* the earliest step at which it is known to fail, or SIZE_MAX */
    Step *failure;
    size_t checked; /* during a check: its step */
};

static size_t first_bit(const Spread *spread, size_t strand, Frame frame) {
    return strand * spread->offsets[spread->count] + spread->offsets[frame];
}

/* Keeps the steps that meet a condition about that trace alone. */
static void filter(const Spread *spread, GArray *steps, Frame frame, const Expr *condition) {
    size_t kept = 0;
    for (size_t i = 0; i < steps->len; i++) {
        spread->tuple[frame] = g_array_index(steps, Step, i);
        if (join_value(spread->problem, condition, spread->tuple))
            g_array_index(steps, Step, kept++) = spread->tuple[frame];
    }
    g_array_set_size(steps, kept);
}

/* Deals the conjuncts out to their traces. False if one is about several. */
static bool deal(const Spread *spread, const Expr *condition, const Expr **parts) {
    for (Frame frame = 0; frame < spread->count; frame++) parts[frame] = expr_bool(spread->pool, true);
    for (size_t i = 0; i < expr_conjunct_count(condition); i++) {
        const Frames frames = join_frames(expr_conjunct(condition, i));
        if (frames.first != frames.last) return false;
        const Expr **part = &parts[MAX(frames.last, 0)];
        *part = expr_binary(spread->pool, EXPR_AND, *part, expr_conjunct(condition, i));
    }
    return true;
}

static GArray *start_of(const Spread *spread, size_t strand, Frame frame) {
    return spread->starts->pdata[strand * spread->count + frame];
}

static size_t strand_count(const Spread *spread) { return spread->starts->len / spread->count; }

static bool starts_alike(const Spread *spread, size_t strand, const Step *steps) {
    for (Frame frame = 0; frame < spread->count; frame++)
        if (g_array_index(start_of(spread, strand, frame), Step, 0).state != steps[frame].state) return false;
    return true;
}

/* Tuples of steps from the same states go into one strand. */
static bool add_start(void *context, const Step *steps) {
    Spread *spread = context;
    size_t strand = 0;
    while (strand < strand_count(spread) && !starts_alike(spread, strand, steps)) strand++;
    while (strand == strand_count(spread))
        g_ptr_array_add(spread->starts, g_array_new(false, false, sizeof(Step)));
    for (Frame frame = 0; frame < spread->count; frame++) {
        GArray *start = start_of(spread, strand, frame);
        size_t known = 0;
        while (known < start->len &&
               memcmp(&g_array_index(start, Step, known), &steps[frame], sizeof(Step)) != 0)
            known++;
        if (known == start->len) g_array_append_val(start, steps[frame]);
    }
    spread->ways_to_start++;
    return strand < MOST_STRANDS;
}

/* Whether every combination within a strand is a way to start, as it is unless the start ties the actions. */
static bool strands_are_exact(const Spread *spread) {
    double combinations = 0;
    for (size_t strand = 0; strand < strand_count(spread); strand++) {
        double product = 1;
        for (Frame frame = 0; frame < spread->count; frame++) product *= start_of(spread, strand, frame)->len;
        combinations += product;
    }
    return combinations == (double)spread->ways_to_start;
}

static bool find_starts(Spread *spread, const Expr *start) {
    g_autofree const Expr **parts = g_new(const Expr *, spread->count);
    g_autofree Choices *choices = g_new(Choices, spread->count);
    g_autoptr(GPtrArray) lists = join_offer_all(spread->problem, OFFER_INITIAL_STEPS, choices);
    if (!deal(spread, start, parts)) {
        g_autoptr(Join) join = join_new(spread->problem, start);
        return join_run(join, choices, add_start, spread, &(int64_t){START_WORK}) &&
               strands_are_exact(spread);
    }
    for (Frame frame = 0; frame < spread->count; frame++) {
        g_ptr_array_add(spread->starts, g_array_copy(lists->pdata[frame]));
        filter(spread, spread->starts->pdata[frame], frame, parts[frame]);
    }
    return true;
}

Spread *spread_new(const Problem *problem) {
    const size_t count = problem->spec->binder_count;
    g_autoptr(Spread) spread = g_new(Spread, 1);
    *spread = (Spread){problem,
                       count,
                       expr_pool_new(),
                       .allowed = g_new(const Expr *, count),
                       .starts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                       .layers = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                       .seen = g_hash_table_new(g_bytes_hash, g_bytes_equal),
                       .offsets = g_new0(size_t, count + 1),
                       .tuple = g_new(Step, count),
                       .failing = SIZE_MAX,
                       .failure = g_new(Step, count)};
    for (Frame frame = 0; frame < count; frame++)
        spread->offsets[frame + 1] = spread->offsets[frame] + problem->machines[frame]->state_count;
    const Always always = join_copy_always(problem, spread->pool);
    spread->failures = join_failures(problem, spread->pool, always.goal, expr_bool(spread->pool, true));
    const bool fits =
        count > 1 && deal(spread, always.assumption, spread->allowed) &&
        find_starts(spread, expr_binary(spread->pool, EXPR_AND, always.start, always.assumption));
    return fits ? g_steal_pointer(&spread) : NULL;
}

void spread_free(Spread *spread) {
    if (!spread) return;
    g_ptr_array_unref(spread->failures);
    g_ptr_array_unref(spread->starts);
    g_hash_table_unref(spread->seen);
    g_ptr_array_unref(spread->layers);
    expr_pool_free(spread->pool);
    g_free(spread->allowed);
    g_free(spread->offsets);
    g_free(spread->tuple);
    g_free(spread->failure);
    g_free(spread);
}

static const uint8_t *layer_at(const Spread *spread, size_t step) {
    return g_bytes_get_data(spread->layers->pdata[step - 1], NULL);
}

/* What a trace of a strand can do at a step, from the states that `old` lacks, if that is not NULL. */
static GArray *steps_at(const Spread *spread, size_t step, size_t strand, Frame frame, const uint8_t *old) {
    if (!step) return g_array_ref(start_of(spread, strand, frame));
    const Machine *machine = spread->problem->machines[frame];
    const uint8_t *bits = layer_at(spread, step);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    GArray *steps = g_array_new(false, false, sizeof(Step));
    const size_t first = first_bit(spread, strand, frame);
    for (size_t bit = first; bit < first + machine->state_count; bit++) {
        const unsigned rest = (bits[bit / 8] & ~(old ? old[bit / 8] : 0)) >> bit % 8;
        if (rest & 1) g_array_append_vals(steps, moves, machine_moves(machine, bit - first, moves));
        if (!rest) bit |= 7;
    }
    filter(spread, steps, frame, spread->allowed[frame]);
    return steps;
}

/* A step that leads to `state`. It is mostly from one that is new at that step, and those are few. */
static Step step_to(const Spread *spread, size_t step, Frame frame, State state) {
    for (const uint8_t *old = step > 1 ? layer_at(spread, step - 1) : NULL;; old = NULL) {
        g_autoptr(GArray) steps = steps_at(spread, step, spread->failing_strand, frame, old);
        for (size_t i = 0; i < steps->len; i++)
            if (g_array_index(steps, Step, i).to == state) return g_array_index(steps, Step, i);
    }
}

static void report_failure(const Spread *spread, Result *result) {
    result->verdict = VERDICT_VIOLATED;
    for (Frame frame = 0; frame < spread->count; frame++) {
        Step *run =
            result_add_trace(result, spread->problem, frame, ROLE_COUNTEREXAMPLE, spread->failing + 1)->steps;
        run[spread->failing] = spread->failure[frame];
        for (size_t step = spread->failing; step-- > 0;)
            run[step] = step_to(spread, step, frame, run[step + 1].state);
    }
}

static bool keep_failure(void *context, const Step *steps) {
    Spread *spread = context;
    memcpy(spread->failure, steps, spread->count * sizeof *steps);
    spread->failing = spread->checked;
    return false;
}

/* The steps of each trace. Returns whether all have some. */
static bool offer(const Spread *spread, size_t step, size_t strand, const uint8_t *old, GPtrArray *lists,
                  int64_t *work) {
    bool alive = true;
    for (Frame frame = 0; frame < spread->count; frame++) {
        GArray *steps = steps_at(spread, step, strand, frame, old);
        g_ptr_array_add(lists, steps);
        alive &= steps->len > 0;
        *work -= (int64_t)(steps->len + spread->problem->machines[frame]->state_count / 32);
    }
    return alive;
}

/* Moves `clear` or `failing` to that step, unless the work runs out. */
static void check(Spread *spread, size_t step, int64_t *work) {
    g_autofree Choices *choices = g_new(Choices, spread->count);
    spread->checked = step;
    for (size_t strand = 0; strand < strand_count(spread); strand++) {
        g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
        if (!offer(spread, step, strand, NULL, lists, work)) continue;
        for (Frame frame = 0; frame < spread->count; frame++) {
            const GArray *steps = lists->pdata[frame];
            choices[frame] = (Choices){(const Step *)steps->data, steps->len};
        }
        for (size_t i = 0; i < spread->failures->len; i++) {
            if (join_run(spread->failures->pdata[i], choices, keep_failure, spread, work)) continue;
            if (spread->failing == step) spread->failing_strand = strand;
            return;
        }
    }
    spread->clear = step + 1;
}

static void add_layer(Spread *spread, size_t bytes, int64_t *work) {
    const size_t last = spread->layers->len;
    const uint8_t *old = spread->grows ? layer_at(spread, last - 1) : NULL;
    uint8_t *next = old ? g_memdup2(layer_at(spread, last), bytes) : g_malloc0(bytes);
    for (size_t strand = 0; strand < strand_count(spread); strand++) {
        g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
        if (!offer(spread, last, strand, old, lists, work) && !old) continue;
        for (Frame frame = 0; frame < spread->count; frame++) {
            const GArray *steps = lists->pdata[frame];
            for (size_t i = 0; i < steps->len; i++) {
                const size_t bit = first_bit(spread, strand, frame) + g_array_index(steps, Step, i).to;
                next[bit / 8] |= 1 << bit % 8;
            }
        }
    }
    const uint8_t *before = last && !old ? layer_at(spread, last) : NULL;
    for (size_t i = 0; before && i < bytes; i++)
        if (before[i] & ~next[i]) before = NULL;
    spread->grows = old || before;
    GBytes *layer = g_bytes_new_take(next, bytes);
    g_ptr_array_add(spread->layers, layer);
    spread->repeats = !g_hash_table_add(spread->seen, layer);
}

/* Where layers grow, a failure stays one. So few of them are checked, and the first is found by bisection. */
bool spread_advance(Spread *spread, Effort effort, Result *result) {
    const size_t bytes = first_bit(spread, strand_count(spread), 0) / 8 + 1;
    int64_t work = (int64_t)effort * JOIN_WORK_PER_EFFORT;
    while (spread->clear < spread->failing) {
        if (--work < 0 || budget_stopped(spread->problem->budget)) return true;
        const size_t last = spread->layers->len;
        const bool ends = spread->repeats || (last + 1) * (bytes + 100) > MOST_BYTES;
        if (spread->failing != SIZE_MAX)
            check(spread, (spread->clear + spread->failing) / 2, &work);
        else if (spread->clear <= last && (ends || !spread->grows || last >= 2 * spread->clear))
            check(spread, last, &work);
        else if (!ends)
            add_layer(spread, bytes, &work);
        else
            break;
    }
    if (spread->failing != SIZE_MAX) {
        report_failure(spread, result);
    } else if (spread->repeats) {
        result->verdict = VERDICT_HOLDS;
        result_add_evidence(
            result, "invariant",
            result_text(result, "the states that each trace can be in at each step, which repeat by step %u",
                        spread->layers->len));
    }
    return false;
}
