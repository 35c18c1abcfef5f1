#include "problem/incumbent.h"

struct Incumbent {
    const Spec *spec;
    const Machine *const *machines;
    GMutex lock;
    Result *plan; /* or NULL */
    Time lower_bound;
    Score least;
    GPtrArray *front;
};

Incumbent *incumbent_new(const Problem *problem) {
    Incumbent *incumbent = g_new(Incumbent, 1);
    *incumbent = (Incumbent){.spec = problem->spec,
                             .machines = problem->machines,
                             .lower_bound = problem->spec->body->soonest,
                             .front = g_ptr_array_new_with_free_func((GDestroyNotify)result_free)};
    g_mutex_init(&incumbent->lock);
    return incumbent;
}

void incumbent_free(Incumbent *incumbent) {
    if (!incumbent) return;
    result_free(incumbent->plan);
    g_ptr_array_unref(incumbent->front);
    g_mutex_clear(&incumbent->lock);
    g_free(incumbent);
}

bool incumbent_serves(const Problem *problem) {
    const Incumbent *incumbent = problem->incumbent;
    return incumbent && incumbent->spec == problem->spec && incumbent->machines == problem->machines;
}

static bool is_better(const Result *plan, const Result *other) {
    const Score score = result_score(plan), other_score = result_score(other);
    return score_compare(&score, &other_score) < 0;
}

static Result *copy_plan(const Incumbent *incumbent, const Result *plan) {
    Result *copy = result_new();
    result_copy_answer(copy, plan, incumbent->spec->binder_count);
    return copy;
}

void incumbent_offer(const Problem *problem, const Result *plan) {
    if (!incumbent_serves(problem)) return;
    Incumbent *incumbent = problem->incumbent;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&incumbent->lock);
    if (incumbent->plan && !is_better(plan, incumbent->plan)) return;
    result_free(incumbent->plan);
    incumbent->plan = copy_plan(incumbent, plan);
}

void incumbent_raise(const Problem *problem, Time lower_bound) {
    if (!incumbent_serves(problem)) return;
    Incumbent *incumbent = problem->incumbent;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&incumbent->lock);
    incumbent->lower_bound = MAX(incumbent->lower_bound, lower_bound);
}

void incumbent_raise_score(const Problem *problem, const Score *lower_bound) {
    Incumbent *incumbent = problem->incumbent;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&incumbent->lock);
    if (score_compare(lower_bound, &incumbent->least) > 0) incumbent->least = *lower_bound;
}

bool incumbent_score(const Problem *problem, Score *score) {
    Incumbent *incumbent = problem->incumbent;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&incumbent->lock);
    if (incumbent->plan) *score = result_score(incumbent->plan);
    return incumbent->plan;
}

Cost incumbent_ceiling(const Problem *problem) {
    Incumbent *incumbent = problem->incumbent;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&incumbent->lock);
    const GPtrArray *front = incumbent->front;
    return front->len ? ((const Result *)front->pdata[front->len - 1])->costs[1] - 1 : NO_COST_LIMIT;
}

void incumbent_add_to_front(const Problem *problem, const Result *plan) {
    Incumbent *incumbent = problem->incumbent;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&incumbent->lock);
    g_ptr_array_add(incumbent->front, copy_plan(incumbent, plan));
    g_clear_pointer(&incumbent->plan, result_free);
    incumbent->least = (Score){{plan->costs[0] + 1}};
}

GPtrArray *incumbent_front(Incumbent *incumbent) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&incumbent->lock);
    GPtrArray *front = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    for (guint i = 0; i < incumbent->front->len; i++)
        g_ptr_array_add(front, copy_plan(incumbent, incumbent->front->pdata[i]));
    return front;
}

/* A bound on a later objective holds only if those before it are met. */
static void add_cost_bounds(const Incumbent *incumbent, Result *result) {
    const Score score = result_score(result);
    result->has_cost_bounds = score_compare(&incumbent->least, &score) != 0;
    for (size_t i = 0; i < result->cost_count; i++)
        result->cost_bounds[i] =
            costs_compare(incumbent->least.of, score.of, i) == 0 ? incumbent->least.of[i] : 0;
    result->is_also_earliest |= result->done == incumbent->lower_bound;
}

void incumbent_complete(Incumbent *incumbent, Result *result) {
    if (!incumbent || result_is_final(result)) return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&incumbent->lock);
    const Result *plan = incumbent->plan;
    if (plan && (result->verdict == VERDICT_UNKNOWN || is_better(plan, result)))
        result_copy_answer(result, plan, incumbent->spec->binder_count);
    if (result->verdict == VERDICT_UNKNOWN) return;
    if (result->cost_count) {
        add_cost_bounds(incumbent, result);
        return;
    }
    const Time least = MAX(result->lower_bound, incumbent->lower_bound);
    /* A bound past the deadline is left for the checker to report. */
    result->lower_bound = least == result->done ? ABSENT : least;
}
