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
};

static bool has_bit(const uint8_t *bits, size_t bit) { return bits[bit / 8] >> bit % 8 & 1; }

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
    g_autoptr(GPtrArray) lists = join_offer_all(spread->problem, true, choices);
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
                       .tuple = g_new(Step, count)};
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
    g_free(spread);
}

/* What a trace of a strand can do at a step. The caller frees the array. */
static GArray *steps_at(const Spread *spread, size_t step, size_t strand, Frame frame) {
    if (!step) return g_array_ref(start_of(spread, strand, frame));
    const Machine *machine = spread->problem->machines[frame];
    const uint8_t *bits = g_bytes_get_data(spread->layers->pdata[step - 1], NULL);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    GArray *steps = g_array_new(false, false, sizeof(Step));
    for (size_t state = 0, first = first_bit(spread, strand, frame); state < machine->state_count; state++)
        if (has_bit(bits, first + state))
            g_array_append_vals(steps, moves, machine_moves(machine, state, moves));
    filter(spread, steps, frame, spread->allowed[frame]);
    return steps;
}

static void report_failure(const Spread *spread, size_t strand, const Step *last, Result *result) {
    result->verdict = VERDICT_VIOLATED;
    for (Frame frame = 0; frame < spread->count; frame++) {
        Step *run =
            result_add_trace(result, spread->problem, frame, ROLE_COUNTEREXAMPLE, spread->layers->len + 1)
                ->steps;
        run[spread->layers->len] = last[frame];
        for (size_t step = spread->layers->len; step-- > 0;) {
            g_autoptr(GArray) steps = steps_at(spread, step, strand, frame);
            const Step *link = (const Step *)steps->data;
            while (link->to != run[step + 1].state) link++;
            run[step] = *link;
        }
    }
}

typedef struct Watch {
    const Spread *spread;
    size_t strand;
    Result *result;
} Watch;

static bool on_failure(void *context, const Step *steps) {
    const Watch *watch = context;
    report_failure(watch->spread, watch->strand, steps, watch->result);
    return false;
}

/* Checks the strand at the last step so far, and marks where it goes next. False at a failure or a limit. */
static bool advance_strand(const Spread *spread, size_t strand, uint8_t *next, int64_t *work,
                           Result *result) {
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree Choices *choices = g_new(Choices, spread->count);
    for (Frame frame = 0; frame < spread->count; frame++) {
        GArray *steps = steps_at(spread, spread->layers->len, strand, frame);
        g_ptr_array_add(lists, steps);
        if (!steps->len) return true;
        choices[frame] = (Choices){(const Step *)steps->data, steps->len};
        *work -= (int64_t)(steps->len + spread->problem->machines[frame]->state_count / 16);
    }
    for (size_t i = 0; i < spread->failures->len; i++)
        if (!join_run(spread->failures->pdata[i], choices, on_failure, &(Watch){spread, strand, result},
                      work))
            return false;
    for (Frame frame = 0; frame < spread->count; frame++)
        for (size_t i = 0; i < choices[frame].count; i++) {
            const size_t bit = first_bit(spread, strand, frame) + choices[frame].steps[i].to;
            next[bit / 8] |= 1 << bit % 8;
        }
    return true;
}

bool spread_advance(Spread *spread, Effort effort, Result *result) {
    const size_t strands = strand_count(spread), bytes = first_bit(spread, strands, 0) / 8 + 1;
    int64_t work = (int64_t)effort * JOIN_WORK_PER_EFFORT;
    while ((spread->layers->len + 1) * (bytes + 100) <= MOST_BYTES) {
        if (--work < 0) return true;
        g_autofree uint8_t *next = g_malloc0(bytes);
        for (size_t strand = 0; strand < strands; strand++)
            if (!advance_strand(spread, strand, next, &work, result))
                return result->verdict == VERDICT_UNKNOWN;
        GBytes *layer = g_bytes_new_take(g_steal_pointer(&next), bytes);
        g_ptr_array_add(spread->layers, layer);
        if (g_hash_table_add(spread->seen, layer)) continue;
        result->verdict = VERDICT_HOLDS;
        result_add_evidence(
            result, "invariant",
            result_text(result, "the states that each trace can be in at each step, which repeat by step %u",
                        spread->layers->len));
        break;
    }
    return false;
}
