/* What a verdict on given plans owes to how they were read, and to the steps after their end. */
#include "job/given.h"

/* The side question lets a trace go anywhere in the model, which takes time for each of its states. So it is
 * asked on a small model, or on a larger one if there are few properties. */
enum { FEW_STATES = 1 << 13, MOST_STATES_IN_ALL = 1 << 20, EXTRA_EFFORT = 20000 };

typedef enum Reliance { RELIES_NOT, RELIES_PERHAPS, RELIES } Reliance;

/* The last step that the verdict can depend on, as far as the result tells. */
static Time horizon_of(const Problem *problem, const Result *result) {
    if (problem->spec->body) return result->done != ABSENT ? result->done : problem->spec->body->bound;
    const bool fails = result->verdict == VERDICT_VIOLATED && result->traces->len;
    return fails ? (Time)result_trace(result, 0)->length - 1 : NEVER;
}

static bool ends_early(const Task *task, const GivenPlans *given, const Result *result) {
    return given->ending == THEN_STAYS &&
           (Time)plan_length(given_plan(given, task->choice)) - 1 < horizon_of(&task->problem, result);
}

/* Asks whether the verdict stands however the traces of `early` go on after their plans. */
static Reliance ask(const Job *job, const Task *task, const GPtrArray *early, const Result *result) {
    Problem side = task->problem;
    Spec spec = *side.spec;
    if (!spec.body) return RELIES_PERHAPS;
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    g_autofree const Machine **machines = g_memdup2(side.machines, spec.binder_count * sizeof(Machine *));
    g_autofree Binder *binders = g_memdup2(spec.binders, spec.binder_count * sizeof *binders);
    const size_t most_states = MAX(FEW_STATES, MOST_STATES_IN_ALL / job->tasks->len);
    for (size_t i = 0, states = 0; i < early->len; i++) {
        const GivenPlans *given = early->pdata[i];
        const int frame = given_frame(given, &spec);
        const Machine *base = model_machine(side.model, binders[frame].range, side.budget);
        if ((states += base->state_count) > most_states) return RELIES_PERHAPS;
        g_ptr_array_add(owned, plan_machine(given_plan(given, task->choice), base, THEN_GOES_ON, NULL));
        machines[frame] = owned->pdata[i];
        binders[frame].quantifier = result->verdict == VERDICT_HOLDS ? FORALL : EXISTS;
    }
    spec.binders = binders;
    side.spec = &spec;
    side.machines = machines;
    side.earliest = false;
    side.most_effort = result->effort + EXTRA_EFFORT;
    g_autoptr(Result) answer = engine_ask(&side);
    if (answer->verdict == VERDICT_UNKNOWN) return RELIES_PERHAPS;
    return answer->verdict == result->verdict ? RELIES_NOT : RELIES;
}

static void note_ends(const Job *job, const Task *task, Result *result) {
    if (result->verdict == VERDICT_UNKNOWN || result->fault) return;
    g_autoptr(GPtrArray) early = g_ptr_array_new();
    for (size_t i = 0; i < job->given->len; i++)
        if (ends_early(task, job->given->pdata[i], result)) g_ptr_array_add(early, job->given->pdata[i]);
    const Reliance reliance = early->len ? ask(job, task, early, result) : RELIES_NOT;
    for (size_t i = 0; reliance != RELIES_NOT && i < early->len; i++) {
        const GivenPlans *given = early->pdata[i];
        result_add_note(result,
                        "The log of '%s' ends at step %zu, and the verdict %s on steps after its end, in "
                        "which it stays where the model lets it.",
                        given->trace, plan_length(given_plan(given, task->choice)) - 1,
                        reliance == RELIES && early->len == 1 ? "rests" : "may rest");
    }
}

static double seconds_between(int64_t one, int64_t other) {
    return (double)((uint64_t)MAX(one, other) - (uint64_t)MIN(one, other)) / 1e9;
}

static void note_starts(const Job *job, const Task *task, Result *result) {
    const GivenPlans *first = NULL;
    int64_t first_origin = 0;
    for (size_t i = 0; i < job->given->len; i++) {
        const GivenPlans *given = job->given->pdata[i];
        TimeSpan span;
        if (!plan_time_span(given_plan(given, task->choice), &span)) continue;
        if (!first) first = given, first_origin = span.origin;
        if (span.first != span.origin)
            result_add_note(
                result,
                "The log of '%s' shares a clock with another, and starts %.9g s after step 0. Until "
                "then it waits at its first pose.",
                given->trace, seconds_between(span.first, span.origin));
        if (span.origin != first_origin)
            result_add_note(result,
                            "The logs of '%s' and '%s' do not overlap in time, so each has its own step 0, "
                            "%.9g s apart.",
                            first->trace, given->trace, seconds_between(span.origin, first_origin));
    }
}

void given_add_notes(const Job *job, const Task *task, Result *result) {
    if (!task->spec) return;
    for (size_t i = 0; i < job->given->len; i++) {
        const GivenPlans *given = job->given->pdata[i];
        const GPtrArray *notes = plan_notes(given_plan(given, task->choice));
        for (size_t k = 0; k < notes->len; k++) result_add_note(result, "%s", (const char *)notes->pdata[k]);
    }
    note_ends(job, task, result);
    note_starts(job, task, result);
}
