#include "cli/needs.h"

#include "job/given.h"
#include "job/opacity/opacity.h"
#include "model/read/text.h"

static bool asks(const Invocation *invocation, Question question) {
    const GPtrArray *tasks = invocation->job->tasks;
    for (size_t i = 0; i < tasks->len; i++)
        if (((const Task *)tasks->pdata[i])->problem.question == question) return true;
    return false;
}

const char *needs_model(const Invocation *invocation) { return invocation->job->model ? NULL : "a model"; }

const char *needs_mcmt(const Invocation *invocation) {
    return invocation->job->model && path_has_extension(invocation->models[0], "mcmt") ? NULL : ".mcmt files";
}

const char *needs_formula(const Invocation *invocation) {
    return asks(invocation, QUESTION_HYPER) || asks(invocation, QUESTION_ALWAYS) ? NULL
                                                                                 : "a HyperTWTL formula";
}

const char *needs_time_bound(const Invocation *invocation) {
    return asks(invocation, QUESTION_HYPER) ? NULL : "a HyperTWTL formula with a time bound";
}

const char *needs_timed_log(const Invocation *invocation) {
    if (given_has_times(invocation->job)) return NULL;
    return job_asks_opacity(invocation->job) ? "a log with times"
                                             : "a log with times, from --given or --begin";
}

const char *needs_plans(const Invocation *invocation) {
    return invocation->job->given->len ? NULL : "a plan";
}

const char *needs_k_step(const Invocation *invocation) {
    return opacity_answer(invocation->job)->notions.has[NOTION_K_STEP] ? NULL : "the notion K-step";
}

const char *needs_depth_search(const Invocation *invocation) {
    if (!asks(invocation, QUESTION_CLAIMS) && !asks(invocation, QUESTION_ALWAYS))
        return "`always`, or the invariants of a symbolic system";
    return invocation->job->engine == engine_named("pdr") ? "an engine that runs bmc or kind" : NULL;
}

const char *needs_traces(const Invocation *invocation) {
    return invocation->solves || invocation->job->results->len ? NULL : "a result, or --given";
}

const char *needs_figure(const Invocation *invocation) { return invocation->plots ? NULL : "--plot FILE"; }

const char *needs_page(const Invocation *invocation) {
    for (const char *const *plot = invocation->plots; plot && *plot; plot++)
        if (!path_has_extension(*plot, "dot")) return NULL;
    return invocation->plots ? "a figure other than .dot" : needs_figure(invocation);
}

const char *needs_page_and_traces(const Invocation *invocation) {
    const char *lack = needs_page(invocation);
    return lack ? lack : needs_traces(invocation);
}
