#include "job/answer.h"

#include "analysis/analysis.h"
#include "check/check.h"
#include "engine/tidy.h"
#include "job/given.h"
#include "logic/hyper/print.h"
#include "problem/incumbent.h"

GPtrArray *task_new_results(const Task *task) {
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    while (results->len < problem_property_count(&task->problem)) g_ptr_array_add(results, result_new());
    return results;
}

static void describe_question(const Job *job, const Task *task, size_t property, Result *result) {
    const Problem *problem = &task->problem;
    const Spec *spec = task->spec;
    if (spec) {
        result->formula = spec->text;
        result->objective = spec->hypersym_pattern;
        for (size_t i = 0; i < result->cost_count; i++) {
            g_autoptr(GString) text = g_string_new(NULL);
            print_objective(spec, &spec->objectives[i], text);
            result->objective_texts[i] = result_text(result, "%s", text->str);
        }
        result->bound = spec->body ? spec->body->bound : ABSENT;
        result->trace_names =
            ARENA_NEW(result->arena, const char *, result->trace_name_count = spec->binder_count);
        for (size_t frame = 0; frame < spec->binder_count; frame++)
            result->trace_names[frame] = spec->binders[frame].name;
    } else if (task->temporal) {
        result->formula = temporal_text(task->temporal);
    } else if (problem->question == QUESTION_NEVER) {
        result->formula = result_text(result, "never %s", symbol_name(problem->event));
    }
    if (problem->question == QUESTION_CLAIMS)
        result->name = job->model->claim_names[property];
    else if (job->listed)
        result->name = task->name ? task->name : result->formula;
}

/* A counterexample to the negation of an LTL formula is a plan for the formula. */
static void turn_round(Result *result) {
    const bool has_plan = result->verdict == VERDICT_VIOLATED;
    result->verdict = has_plan ? VERDICT_HOLDS : VERDICT_VIOLATED;
    for (size_t i = 0; i < result->traces->len; i++) result_trace(result, i)->role = ROLE_WITNESS;
    result_add_note(result, has_plan ? "This run satisfies the formula. verify asks whether every run does."
                                     : "There is no plan: no run satisfies the formula.");
}

void answer_check(const Job *job, const Task *task, size_t property, Result *result) {
    const Problem *problem = &task->problem;
    if (!result->engine) result->engine = job->engine->name;
    incumbent_complete(task->normal->problem.incumbent, result);
    normal_form_restore(task->normal, result);
    describe_question(job, task, property, result);
    result->earliest = problem->earliest && result->verdict == VERDICT_HOLDS &&
                       (problem->ranking ? result->is_also_earliest : result->lower_bound == ABSENT);
    check_shape(problem, result);
    if (result->fault) return;
    tidy_plan(problem, result);
    check_answer(problem, property, result);
    if (task->is_negated && result->verdict != VERDICT_UNKNOWN) turn_round(result);
}

void answer_describe_limit(const Budget *budget, const char *known, Result *result) {
    if (result->verdict != VERDICT_UNKNOWN && result->lower_bound == ABSENT && !result->has_cost_bounds) {
        result->reason = NULL;
        return;
    }
    g_autofree char *stop = budget_stopped(budget) ? budget_describe_stop(budget) : NULL;
    if (!result->reason)
        result->reason = result_text(result, "%s", stop ? stop : "the engine could not decide it");
    if (known && stop && !result->known && result->verdict == VERDICT_UNKNOWN)
        result->known = result_text(result, "%s", known);
}

void answer_explain(const Job *job, const Task *task, Result *result) {
    const Problem *problem = &task->problem;
    if (!result->fault && result->verdict != VERDICT_UNKNOWN && !task->is_negated) {
        const size_t proving = result->traces->len;
        analysis_run(problem, job->request.relax, job->observers, result);
        if (problem->question == QUESTION_HYPER && problem->machines && !result->fault)
            check_example(problem, result, proving);
    }
    given_add_notes(job, task, result);
}
