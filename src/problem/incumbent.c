#include "problem/incumbent.h"

struct Incumbent {
    const Spec *spec;
    const Machine *const *machines;
    GMutex lock;
    Result *plan; /* or NULL */
    Time lower_bound;
};

Incumbent *incumbent_new(const Problem *problem) {
    Incumbent *incumbent = g_new(Incumbent, 1);
    *incumbent = (Incumbent){
        .spec = problem->spec, .machines = problem->machines, .lower_bound = problem->spec->body->soonest};
    g_mutex_init(&incumbent->lock);
    return incumbent;
}

void incumbent_free(Incumbent *incumbent) {
    if (!incumbent) return;
    result_free(incumbent->plan);
    g_mutex_clear(&incumbent->lock);
    g_free(incumbent);
}

bool incumbent_serves(const Problem *problem) {
    const Incumbent *incumbent = problem->incumbent;
    return incumbent && incumbent->spec == problem->spec && incumbent->machines == problem->machines;
}

void incumbent_offer(const Problem *problem, const Result *plan) {
    if (!incumbent_serves(problem)) return;
    Incumbent *incumbent = problem->incumbent;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&incumbent->lock);
    if (incumbent->plan && incumbent->plan->done <= plan->done) return;
    result_free(incumbent->plan);
    incumbent->plan = result_new();
    result_copy_answer(incumbent->plan, plan, problem->spec->binder_count);
}

void incumbent_raise(const Problem *problem, Time lower_bound) {
    if (!incumbent_serves(problem)) return;
    Incumbent *incumbent = problem->incumbent;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&incumbent->lock);
    incumbent->lower_bound = MAX(incumbent->lower_bound, lower_bound);
}

void incumbent_complete(Incumbent *incumbent, Result *result) {
    if (!incumbent || result_is_final(result)) return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&incumbent->lock);
    const Result *plan = incumbent->plan;
    if (plan && (result->verdict == VERDICT_UNKNOWN || plan->done < result->done))
        result_copy_answer(result, plan, incumbent->spec->binder_count);
    if (result->verdict == VERDICT_UNKNOWN) return;
    const Time least = MAX(result->lower_bound, incumbent->lower_bound);
    /* A bound past the deadline is left for the checker to report. */
    result->lower_bound = least == result->done ? ABSENT : least;
}
