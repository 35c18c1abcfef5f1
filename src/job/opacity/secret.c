/* From the options that say who must not learn what, to a task for each observer. */
#include "logic/hyper/secret.h"

#include "job/opacity/opacity.h"

/* Without --agent: the model's own runs or, if it has none, those of its only agent. */
static bool choose_agent(Job *job, const Source **range) {
    const Vocabulary *vocabulary = &job->model->vocabulary;
    const char *agent = job->request.agent;
    if (!agent && vocabulary->agent_count && vocabulary->has_runs &&
        !vocabulary->has_runs(vocabulary->context, WHOLE_MODEL)) {
        if (vocabulary->agent_count > 1)
            return diag_error(&job->diagnostics, NO_SPAN,
                              "only the model's agents have runs; say whose are meant, as in --agent %s",
                              vocabulary->agents[0]);
        agent = job->request.agent = vocabulary->agents[0];
    }
    return !agent || (*range = job_option_source(job, "--agent", agent));
}

/* The observer sees all these views together. */
static bool add_observer(Job *job, SecretText text, const char *const *views, size_t count) {
    g_autofree const Source **sources = g_new(const Source *, count);
    for (size_t i = 0; i < count; i++)
        if (!(sources[i] = job_option_source(job, "--observer", views[i]))) return false;
    text.views = sources;
    text.view_count = count;
    Spec *spec = spec_of_secret(&text, &job->model->vocabulary, &job->diagnostics);
    if (!spec) return false;
    Task *task = job_add_task(job, QUESTION_ALWAYS, NULL);
    task->problem.spec = task->spec = spec;
    return true;
}

/* What stays secret from all of them together stays secret from each. */
static bool add_model_observers(Job *job, SecretText text) {
    const Model *model = job->model;
    if (!model->grid || !model->grid->observer_count)
        return diag_error(
            &job->diagnostics, NO_SPAN,
            "the model has no 'observe', so say which of its values are seen, as in --observer %s",
            model->grid          ? "y"
            : model->shown_count ? model->shown[0].name
                                 : "action");
    const size_t count = model->grid->observer_count;
    g_autofree const char **names = g_new(const char *, count);
    for (size_t i = 0; i < count; i++) names[i] = model->grid->observers[i].name;
    return add_observer(job, text, names, count);
}

bool opacity_read_secret(Job *job) {
    const HypertwtlRequest *request = &job->request;
    if (!request->secret) return diag_error(&job->diagnostics, NO_SPAN, "opacity needs --secret FACT");
    if (job->model->kind == MODEL_SYSTEM)
        return diag_error(&job->diagnostics, NO_SPAN,
                          "opacity needs a finite model, and this one is symbolic");
    SecretText text = {.fact = job_option_source(job, "--secret", request->secret),
                       .is_clockless = request->no_clock};
    if (!text.fact || !choose_agent(job, &text.range)) return false;
    if (!request->observers || !*request->observers) return add_model_observers(job, text);
    for (const char *const *view = request->observers; *view; view++)
        if (!add_observer(job, text, view, 1)) return false;
    return true;
}
