/* Everything that can be wrong with the input is found here, before any solving. */
#include "engine/assume/assume.h"
#include "engine/smt/deadlock.h"
#include "job/given.h"
#include "job/opacity/opacity.h"
#include "logic/hyper/knowledge_uses.h"
#include "model/network/export.h"
#include "model/read/read.h"
#include "model/system/system.h"
#include "problem/incumbent.h"
#include <string.h>

bool job_read_model(Job *job) {
    const HypertwtlRequest *request = &job->request;
    const size_t count = request->models ? g_strv_length((char **)request->models) : 0;
    if (!count) return diag_error(&job->diagnostics, NO_SPAN, "there is no model file");
    job->model =
        model_read(request->models, count,
                   &(ReadOptions){.agents = request->agents, .system = request->system}, &job->diagnostics);
    return job->model;
}

static bool choose_engine(Job *job) {
    if (job_asks_opacity(job)) job->request.engine = NULL, job->request.assume = NULL;
    const char *name = job->request.engine ? job->request.engine : job->request.assume ? "assume" : "auto";
    if (job->request.assume && strcmp(name, "assume") != 0)
        return diag_error(&job->diagnostics, NO_SPAN, "--assume needs --engine assume");
    if ((job->engine = engine_named(name))) return true;
    size_t count;
    const Engine *engines = engine_list(&count);
    g_autofree const char **names = g_new(const char *, count);
    for (size_t i = 0; i < count; i++) names[i] = engines[i].name;
    return diag_unknown(&job->diagnostics, NO_SPAN, "engine", name, names, count);
}

static bool needs_machines(const Problem *problem) {
    const ModelKind kind = problem->model->kind;
    return kind != MODEL_SYSTEM &&
           (kind != MODEL_NETWORK || problem->spec || problem->question == QUESTION_CTL);
}

/* An observer keeps a set of the states that it holds possible. */
static bool admit_observers(Job *job, const Task *task) {
    g_autoptr(GPtrArray) uses = spec_knowledge_uses(task->spec);
    for (guint i = 0; i < uses->len; i++) {
        const Frame frame = ((const Expr *)uses->pdata[i])->frame;
        if (!machine_can_list_states(task->machines[frame]))
            return diag_error(
                &job->diagnostics, NO_SPAN,
                "an observer can follow a robot of at most %d states, counted as cells times the "
                "combinations of its values, and this one has more; narrow a variable's range, or "
                "compare two traces instead",
                LIMIT_LISTED_STATES);
    }
    return true;
}

/* The self-composition. If the budget stops it, the task is left without machines and is never solved. */
static bool compose(Job *job, Task *task) {
    if (!needs_machines(&task->problem))
        return !task->spec || !job->given->len ||
               diag_error(&job->diagnostics, NO_SPAN, "--given and --begin need a finite model");
    const size_t count = task->spec ? task->spec->binder_count : 1;
    task->problem.machines = task->machines = g_new(const Machine *, count);
    for (size_t frame = 0; frame < count; frame++) {
        task->machines[frame] = model_machine(
            job->model, task->spec ? task->spec->binders[frame].range : WHOLE_MODEL, job->budget);
        if (!task->machines[frame] || !task->machines[frame]->initial_count)
            return job_model_ran_clean(job) &&
                   (budget_stopped(job->budget) ||
                    diag_error(&job->diagnostics, NO_SPAN,
                               "the model has no initial state, so there is no run to speak of"));
    }
    return !task->spec || (admit_observers(job, task) && given_follow(job, task));
}

/* Nothing may hold for want of runs, and whatever holds of a model that cannot move says little. */
static bool admit_start(Job *job, ModelStart start, const char *kind, const char *name) {
    g_autofree char *model = name ? g_strdup_printf("%s '%s'", kind, name) : g_strdup(kind);
    if (start == START_STUCK)
        diag_warning(&job->diagnostics, NO_SPAN, "the %s can take no step from any initial state", model);
    return start != START_MISSING ||
           diag_error(&job->diagnostics, NO_SPAN,
                      "the %s has no initial state, so there is no run to speak of", model);
}

/* What only the model's meaning, and not its syntax, can tell. */
static bool admit_model(Job *job) {
    const Model *model = job->model;
    if (model->kind == MODEL_NETWORK)
        return admit_start(job, network_start(model, job->budget), "network", NULL);
    if (model->kind != MODEL_SYSTEM) return true;
    const bool asks_claims = ((const Task *)job->tasks->pdata[0])->problem.question == QUESTION_CLAIMS;
    g_autoptr(GHashTable) admitted = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < (asks_claims ? model->claim_count : 1); i++) {
        const System *system = asks_claims ? model_claim(model, i)->system : model_system(model);
        if (g_hash_table_add(admitted, (void *)system) &&
            !admit_start(job, system_start(system, job->budget), "system", system->name))
            return false;
    }
    return true;
}

bool job_model_ran_clean(Job *job) {
    return job->model->kind != MODEL_NETWORK || network_ran_clean(job->model, &job->diagnostics);
}

static bool prepare_task(Job *job, Task *task) {
    if (job->model->kind == MODEL_NETWORK &&
        !network_admits(job->model, task->problem.question == QUESTION_NEVER, &job->diagnostics))
        return false;
    if (task->is_negated) temporal_negate(task->temporal);
    const char *refusal = job->engine->refuses(&task->problem);
    if (refusal && strcmp(job->engine->name, "auto") == 0)
        return diag_error(&job->diagnostics, NO_SPAN, "%s", refusal);
    if (refusal)
        return diag_error(&job->diagnostics, NO_SPAN, "the %s engine %s", job->engine->name, refusal);
    if ((job->request.assume && !assume_check_input(&task->problem, &job->diagnostics)) ||
        !compose(job, task))
        return false;
    task->normal = normal_form_new(&task->problem);
    if (task->problem.earliest) task->normal->problem.incumbent = incumbent_new(&task->normal->problem);
    return true;
}

bool job_prepare(Job *job) {
    if (job->prepared || job->diagnostics.error) return job->prepared;
    if (!choose_engine(job) || !job_read_model(job)) return false;
    if (!(job_asks_opacity(job) ? opacity_read_secret(job) : job_read_properties(job))) return false;
    for (size_t i = 0; i < job->tasks->len; i++)
        if (!prepare_task(job, job->tasks->pdata[i])) return false;
    if (!admit_model(job) || (job_asks_opacity(job) && !opacity_prepare(job))) return false;
    job->read_seconds = budget_elapsed(job->budget);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    return job->prepared = true;
}
