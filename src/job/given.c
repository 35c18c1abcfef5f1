#include "job/given.h"

#include "base/limits.h"
#include <string.h>

void given_free(GivenPlans *given) {
    g_ptr_array_unref(given->machines);
    g_ptr_array_unref(given->plans);
    g_free(given->trace);
    g_free(given);
}

static bool fits_beside(Job *job, const GivenPlans *earlier, const GivenPlans *given) {
    if (g_str_equal(earlier->trace, given->trace))
        return diag_error(&job->diagnostics, NO_SPAN, "the trace '%s' is given two plans", given->trace);
    return earlier->plans->len == 1 || given->plans->len == 1 ||
           diag_error(&job->diagnostics, NO_SPAN,
                      "there are %u plans for '%s' and %u for '%s', and only one trace may have several; for "
                      "the other, give a file with one run, or name the trace as its run is named",
                      earlier->plans->len, earlier->trace, given->plans->len, given->trace);
}

/* Takes the name of the trace. */
static GivenPlans *add_given(Job *job, char *trace, PlanEnding ending) {
    GivenPlans *given = g_new(GivenPlans, 1);
    *given = (GivenPlans){.trace = trace,
                          .ending = ending,
                          .plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free),
                          .machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free)};
    g_ptr_array_add(job->given, given);
    return given;
}

static bool add_plans(Job *job, GivenPlans *given, RunChoice choice, const char *path) {
    const double step = job->request.step != 0 || !job->model ? job->request.step : job->model->step_seconds;
    GPtrArray *plans =
        plans_read(path, &(PlanOptions){given->trace, step, job->model, choice}, &job->diagnostics);
    if (!plans) return false;
    g_ptr_array_extend_and_steal(given->plans, plans);
    given->is_list = given->plans->len > 1 || plans_path_is_plural(path);
    g_ptr_array_set_size(given->machines, (int)given->plans->len);
    return given->plans->len <= LIMIT_PLANS ||
           diag_error(&job->diagnostics, NO_SPAN, "there are more plans than the limit of %d", LIMIT_PLANS);
}

GivenPlans *given_load_paths(Job *job, const char *trace, RunChoice choice, const char *const *paths) {
    GivenPlans *given = add_given(job, g_strdup(trace), THEN_STAYS);
    for (; *paths; paths++)
        if (!add_plans(job, given, choice, *paths)) return NULL;
    return given;
}

static bool read_option(Job *job, const char *text, PlanEnding ending) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return diag_error(&job->diagnostics, NO_SPAN, "%s takes TRACE=FILE, not '%s'",
                          ending == THEN_GOES_ON ? "--begin" : "--given", text);
    GivenPlans *given = add_given(job, g_strndup(text, (size_t)(equals - text)), ending);
    if (!add_plans(job, given, RUNS_OF_TRACE, equals + 1)) return false;
    for (size_t i = 0; i + 1 < job->given->len; i++)
        if (!fits_beside(job, job->given->pdata[i], given)) return false;
    return true;
}

/* Logs that overlap in time were kept by one clock. Each gets the earlier of their origins. */
static bool align_pair(Job *job, Plan *one, Plan *other, bool *moved) {
    TimeSpan a, b;
    if (!plan_time_span(one, &a) || !plan_time_span(other, &b) || a.last < b.first || b.last < a.first ||
        a.origin == b.origin)
        return true;
    *moved = true;
    return plan_count_from(a.origin < b.origin ? other : one, MIN(a.origin, b.origin), &job->diagnostics);
}

static bool align_clocks(Job *job) {
    const size_t choices = given_choice_count(job), count = job->given->len;
    for (bool moved = true; moved;) {
        moved = false;
        for (size_t choice = 0; choice < choices; choice++)
            for (size_t i = 0; i < count; i++)
                for (size_t k = 0; k < i; k++)
                    if (!align_pair(job, given_plan(job->given->pdata[i], choice),
                                    given_plan(job->given->pdata[k], choice), &moved))
                        return false;
    }
    return true;
}

bool given_load(Job *job) {
    const char *const *lists[] = {[THEN_STAYS] = job->request.given, [THEN_GOES_ON] = job->request.begin};
    for (PlanEnding ending = THEN_STAYS; ending <= THEN_GOES_ON; ending++)
        for (const char *const *text = lists[ending]; text && *text; text++)
            if (!read_option(job, *text, ending)) return false;
    return align_clocks(job);
}

size_t given_choice_count(const Job *job) {
    size_t count = 1;
    for (size_t i = 0; i < job->given->len; i++)
        count = MAX(count, ((const GivenPlans *)job->given->pdata[i])->plans->len);
    return count;
}

char *given_choice_name(const Job *job, size_t choice) {
    GString *name = g_string_new(NULL);
    for (size_t i = 0; i < job->given->len; i++) {
        const GivenPlans *given = job->given->pdata[i];
        if (given->is_list)
            g_string_append_printf(name, "%s%s", name->len ? ", " : "", plan_name(given_plan(given, choice)));
    }
    return g_string_free(name, !name->len);
}

GArray *given_lengths(const Job *job, size_t choice) {
    GArray *lengths = g_array_new(false, false, sizeof(NamedNumber));
    for (size_t i = 0; i < job->given->len; i++) {
        const GivenPlans *given = job->given->pdata[i];
        const NamedNumber length = {given->trace, (int64_t)plan_length(given_plan(given, choice)) - 1};
        g_array_append_val(lengths, length);
    }
    return lengths;
}

bool given_has_times(const Job *job) {
    for (size_t i = 0; i < job->given->len; i++) {
        const GPtrArray *plans = ((const GivenPlans *)job->given->pdata[i])->plans;
        for (size_t k = 0; k < plans->len; k++)
            if (plan_time_span(plans->pdata[k], &(TimeSpan){0})) return true;
    }
    return false;
}

int given_frame(const GivenPlans *given, const Spec *spec) {
    for (size_t frame = 0; frame < spec->binder_count; frame++)
        if (g_str_equal(spec->binders[frame].name, given->trace)) return (int)frame;
    return ABSENT;
}

static bool check_trace(Job *job, const GivenPlans *given, const Spec *spec) {
    if (given_frame(given, spec) != ABSENT) return true;
    g_autofree const char **names = g_new(const char *, spec->binder_count);
    for (size_t frame = 0; frame < spec->binder_count; frame++) names[frame] = spec->binders[frame].name;
    return diag_unknown(&job->diagnostics, NO_SPAN, "trace", given->trace, names, spec->binder_count);
}

bool given_follow(Job *job, Task *task) {
    for (size_t i = 0; i < job->given->len; i++) {
        const GivenPlans *given = job->given->pdata[i];
        if (!check_trace(job, given, task->spec)) return false;
        const Machine **machine = &task->machines[given_frame(given, task->spec)];
        void **follower = &given->machines->pdata[given_index(given, task->choice)];
        if (!*follower)
            *follower =
                plan_machine(given_plan(given, task->choice), *machine, given->ending, &job->diagnostics);
        if (!(*machine = *follower)) return false;
    }
    return true;
}

bool given_explain(Job *job, const Task *task, GString *out) {
    for (size_t i = 0; i < job->given->len; i++) {
        const GivenPlans *given = job->given->pdata[i];
        const Plan *plan = given_plan(given, task->choice);
        if (!check_trace(job, given, task->spec)) return false;
        g_string_append_printf(out, "%s follows %s up to step %zu, and then %s.\n", given->trace,
                               plan_name(plan), plan_length(plan) - 1,
                               given->ending == THEN_STAYS ? "stays" : "goes on freely");
    }
    return true;
}
