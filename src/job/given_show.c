/* Given plans as the traces of a result, for a figure. No formula says what they range over. */
#include "base/limits.h"
#include "job/given.h"

/* NULL if the range has no runs. */
static const Machine *machine_in(const Job *job, Range range) {
    const Vocabulary *vocabulary = &job->model->vocabulary;
    if (vocabulary->has_runs && !vocabulary->has_runs(vocabulary->context, range)) return NULL;
    return model_machine(job->model, range, job->budget);
}

/* Those that have runs: of the agent that is named as the trace is, or else of the model and every agent. */
static GArray *ranges_to_try(const Job *job, const char *trace) {
    const Vocabulary *vocabulary = &job->model->vocabulary;
    int first = NO_AGENT, last = (int)vocabulary->agent_count - 1;
    for (int agent = 0; agent < (int)vocabulary->agent_count; agent++)
        if (g_str_equal(vocabulary->agents[agent], trace)) first = last = agent;
    GArray *ranges = g_array_new(false, false, sizeof(Range));
    for (Variant variant = VARIANT_PLAIN; variant <= (job->model->grid ? VARIANT_BUMP : VARIANT_PLAIN);
         variant++)
        for (int agent = first; agent <= last; agent++)
            if (machine_in(job, (Range){agent, variant}))
                g_array_append_vals(ranges, (&(Range){agent, variant}), 1);
    return ranges;
}

static void add_trace(Result *result, const char *name, Range range, const Machine *machine, size_t length) {
    Trace *trace = result_add_trace(result, &(Problem){.machines = &machine}, 0, ROLE_WITNESS, length);
    trace->name = name;
    trace->range = range;
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    for (size_t step = 0; step < length; step++) {
        machine_moves(machine, step ? trace->steps[step - 1].to : machine->initial[0], moves);
        trace->steps[step] = moves[0];
    }
}

static bool show_plan(Job *job, const GivenPlans *given, size_t index, const GArray *ranges, Result *result) {
    Plan *plan = given->plans->pdata[index];
    if (result->traces->len == LIMIT_TRACES)
        return diag_error(&job->diagnostics, NO_SPAN, "a figure shows %d plans at most", LIMIT_TRACES);
    for (size_t i = 0; i < ranges->len; i++) {
        const Range range = g_array_index(ranges, Range, i);
        Machine *machine = given->machines->pdata[index] =
            plan_machine(plan, machine_in(job, range), given->ending, NULL);
        if (!machine) continue;
        add_trace(result, given->is_list ? plan_name(plan) : given->trace, range, machine, plan_length(plan));
        for (size_t k = 0; k < plan_notes(plan)->len; k++)
            diag_warning(&job->diagnostics, NO_SPAN, "%s", (const char *)plan_notes(plan)->pdata[k]);
        return true;
    }
    machine_free(plan_machine(plan, machine_in(job, g_array_index(ranges, Range, 0)), given->ending,
                              &job->diagnostics));
    return false;
}

bool given_show(Job *job) {
    if (job->model->kind == MODEL_SYSTEM)
        return diag_error(&job->diagnostics, NO_SPAN, "--given and --begin need a finite model");
    if (!given_load(job)) return false;
    g_autoptr(Result) result = result_new();
    for (size_t i = 0; i < job->given->len; i++) {
        const GivenPlans *given = job->given->pdata[i];
        g_autoptr(GArray) ranges = ranges_to_try(job, given->trace);
        if (!ranges->len)
            return job_model_ran_clean(job) &&
                   diag_error(&job->diagnostics, NO_SPAN, "the model has no initial state");
        for (size_t index = 0; index < given->plans->len; index++)
            if (!show_plan(job, given, index, ranges, result)) return false;
    }
    g_ptr_array_add(job->results, g_steal_pointer(&result));
    return true;
}
