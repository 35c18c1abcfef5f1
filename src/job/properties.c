/* From the formulas of a request, or the model's own properties, to tasks. */
#include "base/limits.h"
#include "job/given.h"
#include "job/sweep.h"
#include "model/system/system.h"
#include "problem/incumbent.h"
#include <string.h>

Task *job_add_task(Job *job, Question question, const char *name) {
    const HypertwtlRequest *request = &job->request;
    Task *task = g_new0(Task, 1);
    task->name = g_strdup(name);
    task->problem = (Problem){.question = question,
                              .model = job->model,
                              .assumptions = request->assume,
                              .depth = request->has_depth ? (int)MIN(request->depth, G_MAXINT) : -1,
                              .budget = job->budget};
    g_ptr_array_add(job->tasks, task);
    return task;
}

void task_free(Task *task) {
    g_free(task->name);
    g_free(task->known);
    g_clear_pointer(&task->results, g_ptr_array_unref);
    if (task->normal) incumbent_free(task->normal->problem.incumbent);
    normal_form_free(task->normal);
    if (task->spec) spec_free(task->spec);
    if (task->temporal) temporal_free(task->temporal);
    g_free(task->machines);
    g_free(task);
}

static const Vocabulary *vocabulary(const Job *job) { return job->model ? &job->model->vocabulary : NULL; }

static Source *keep_source(Job *job, Source *source) {
    if (source) g_ptr_array_add(job->sources, source);
    return source;
}

const Source *job_option_source(Job *job, const char *option, const char *text) {
    return keep_source(job, source_new(option, text, strlen(text), &job->diagnostics));
}

static Command stated_command(const Job *job) {
    if (job->request.command == HYPERTWTL_AS_STATED)
        return job->model ? job->model->command : COMMAND_UNSTATED;
    return job->request.command == HYPERTWTL_SYNTH ? COMMAND_SYNTH : COMMAND_VERIFY;
}

/* "day.csv, robot 2, T=10", or NULL. */
static char *property_name(const Job *job, size_t choice, const Sweep *sweep) {
    g_autofree char *plan = given_choice_name(job, choice);
    g_autofree char *values = sweep->has_range ? sweep_label(sweep) : NULL;
    return plan ? g_strjoin(", ", plan, values, NULL) : g_steal_pointer(&values);
}

static bool ask_for_front(Job *job, Task *task) {
    const size_t count = task->spec->objective_count;
    if (stated_command(job) == COMMAND_VERIFY)
        return diag_error(&job->diagnostics, NO_SPAN, "--pareto is for synth; verify ignores objectives");
    if (count != 2)
        return diag_error(
            &job->diagnostics, NO_SPAN,
            "--pareto needs two objectives, as in 'minimize total(energy_a), done', and the formula has %zu",
            count);
    task->problem.ranking = RANKING_PARETO;
    return job->listed = true;
}

static bool add_hyper(Job *job, const Source *source, size_t choice, const Sweep *sweep) {
    g_autoptr(GArray) lengths = given_lengths(job, choice);
    const Command command = stated_command(job);
    const SpecOptions options = {.defines = (NamedNumber *)sweep->values->data,
                                 .define_count = sweep->values->len,
                                 .lengths = (NamedNumber *)lengths->data,
                                 .length_count = lengths->len,
                                 .implicit = command == COMMAND_SYNTH ? EXISTS : FORALL,
                                 .may_plan = command != COMMAND_VERIFY,
                                 .literal = job->request.literal};
    Spec *spec = spec_parse(source, vocabulary(job), &options, &job->diagnostics);
    if (!spec) return false;
    g_autofree char *label = property_name(job, choice, sweep);
    Task *task = job_add_task(job, spec->body ? QUESTION_HYPER : QUESTION_ALWAYS, label);
    task->choice = choice;
    task->problem.spec = task->spec = spec;
    job->listed |= label != NULL;
    task->problem.earliest =
        spec->body &&
        (command == COMMAND_UNSTATED ? spec->binders[0].quantifier == EXISTS : command == COMMAND_SYNTH);
    if (task->problem.earliest && spec->objective_count) task->problem.ranking = RANKING_LEXICOGRAPHIC;
    return !job->request.pareto || ask_for_front(job, task);
}

static bool read_hyper(Job *job) {
    const HypertwtlRequest *request = &job->request;
    Diagnostics *diagnostics = &job->diagnostics;
    if (request->formula && request->formula_file)
        return diag_error(diagnostics, NO_SPAN, "there are two formulas: -e, and the file '%s'",
                          request->formula_file);
    if (job->model && job->model->kind == MODEL_SYSTEM && !system_is_chosen(job->model, diagnostics))
        return false;
    const Source *source = request->formula
                               ? job_option_source(job, "-e", request->formula)
                               : keep_source(job, source_load(request->formula_file, NO_SPAN, diagnostics));
    g_auto(Sweep) sweep = {0};
    if (!source || !given_load(job) || !sweep_init(&sweep, request->defines, diagnostics)) return false;
    const size_t choices = given_choice_count(job);
    if (choices * sweep.count > LIMIT_PLANS)
        return diag_error(diagnostics, NO_SPAN,
                          "%zu plans, each with %zu values of -D, are more than the limit of %d properties",
                          choices, sweep.count, LIMIT_PLANS);
    job->swept = sweep.has_range;
    for (size_t choice = 0; choice < choices; choice++) {
        do {
            if (!add_hyper(job, source, choice, &sweep)) return false;
        } while (sweep_next(&sweep));
    }
    return true;
}

static bool add_temporal(Job *job, Span text, TemporalLogic logic, const char *name) {
    const bool over_events = logic == LOGIC_LTL && job->model && job->model->kind == MODEL_NETWORK;
    TemporalSpec *spec = temporal_parse(text, logic, vocabulary(job), over_events, &job->diagnostics);
    if (!spec) return false;
    Task *task = job_add_task(job, logic == LOGIC_CTL ? QUESTION_CTL : QUESTION_LTL, name);
    task->problem.temporal = task->temporal = spec;
    task->is_negated = logic == LOGIC_LTL && stated_command(job) == COMMAND_SYNTH;
    return true;
}

static bool read_temporal(Job *job, const char *const *list, TemporalLogic logic) {
    for (; list && *list; list++) {
        const Source *source = job_option_source(job, logic == LOGIC_CTL ? "--ctl" : "--ltl", *list);
        if (!source || !add_temporal(job, span_at(source, 0, source->length), logic, NULL)) return false;
    }
    return true;
}

static bool add_never(Job *job, const char *event) {
    if (!job->model || job->model->kind != MODEL_NETWORK)
        return diag_error(&job->diagnostics, NO_SPAN, "--never needs a network (.tck or .ta files)");
    const Vocabulary *known = vocabulary(job);
    for (size_t i = 0; i < known->event_count; i++) {
        if (strcmp(known->events[i], event) != 0) continue;
        job_add_task(job, QUESTION_NEVER, NULL)->problem.event = symbol_intern(event);
        return true;
    }
    const Source *source = job_option_source(job, "--never", event);
    return source && diag_unknown(&job->diagnostics, span_at(source, 0, source->length), "event", event,
                                  known->events, known->event_count);
}

static bool read_own_properties(Job *job) {
    const Model *model = job->model;
    job->listed = true;
    if (model && model->ctl.source) return add_temporal(job, model->ctl, LOGIC_CTL, "ctlf");
    if (model && model->claim_count) return job_add_task(job, QUESTION_CLAIMS, NULL);
    return diag_error(&job->diagnostics, NO_SPAN,
                      "there is no property: name a formula file, or give -e, --ctl, --ltl or --never");
}

static bool is_set(const char *const *list) { return list && *list; }

bool job_read_properties(Job *job) {
    const HypertwtlRequest *request = &job->request;
    const char *needy = is_set(request->defines) ? "-D"
                        : is_set(request->given) ? "--given"
                        : is_set(request->begin) ? "--begin"
                        : request->relax         ? "--relax"
                        : request->pareto        ? "--pareto"
                                                 : NULL;
    if (request->formula || request->formula_file) {
        if (!read_hyper(job)) return false;
    } else if (needy) {
        return diag_error(&job->diagnostics, NO_SPAN, "%s needs a HyperTWTL formula", needy);
    }
    if (!read_temporal(job, request->ctl, LOGIC_CTL) || !read_temporal(job, request->ltl, LOGIC_LTL))
        return false;
    for (const char *const *event = request->never; is_set(event); event++)
        if (!add_never(job, *event)) return false;
    job->listed |= job->tasks->len > 1;
    return job->tasks->len || read_own_properties(job);
}
