#include "job/opacity/subject.h"

#include "model/waiting.h"

void knows_problem_init(KnowsProblem *self, const Subject *subject, const Knowledge *knowledge) {
    const Task *observer = subject->observer;
    *self = (KnowsProblem){.knowledge = *knowledge,
                           .spec = *observer->spec,
                           .machine = subject->plan ? subject->plan->machine : subject_world(subject),
                           .problem = observer->problem};
    Spec *spec = &self->spec;
    ExprPool *exprs = formula_pool_exprs(spec->pool);
    spec->knowledge = &self->knowledge;
    spec->knowledge_count = 1;
    spec->always.goal = expr_not(exprs, expr_var(exprs, SORT(SORT_BOOL), knowledge_variable(0), 0));
    self->problem.spec = spec;
    self->problem.machines = &self->machine;
    if (!subject->plan) return;
    spec->body = formula_hold(spec->pool, (Time)subject->plan->length - 1,
                              formula_state(spec->pool, spec->always.goal));
    spec->always = (Always){0};
    self->problem.question = QUESTION_HYPER;
}

KnowsTask *knows_task_new(const Subject *subject, Notion notion, const Knowledge *knowledge) {
    KnowsTask *self = g_new(KnowsTask, 1);
    *self = (KnowsTask){.subject = subject, .notion = notion};
    knows_problem_init(&self->knows, subject, knowledge);
    self->task.problem = self->knows.problem;
    self->task.normal = normal_form_new(&self->task.problem);
    return self;
}

void knows_task_free(KnowsTask *task) { task_free(&task->task); }

void opacity_set_fault(Job *job, const char *engine, const char *fault) {
    Result *store = job->opacity->store;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    store->engine = engine;
    store->fault = result_text(store, "%s", fault);
}

const Trace *knows_task_conclude(Job *job, const KnowsTask *task, const Result *result) {
    Result *store = job->opacity->store;
    if (result->fault) {
        opacity_set_fault(job, result->engine, result->fault);
        return NULL;
    }
    if (result->verdict == VERDICT_UNKNOWN) {
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
        job->opacity->answer.reason =
            result_text(store, "%s", result->reason ? result->reason : "the engine could not decide it");
    }
    if (result->verdict != VERDICT_VIOLATED) return NULL;
    const Trace *found = result_trace(result, 0), *plan = task->subject->plan;
    Trace *run = result_add_trace(store, &task->task.problem, 0, ROLE_COUNTEREXAMPLE,
                                  plan ? plan->length : found->length);
    const size_t kept = MIN(found->length, run->length);
    memcpy(run->steps, found->steps, kept * sizeof(Step));
    run_extend_idly(run->machine, run->steps, kept, run->length);
    return run;
}
