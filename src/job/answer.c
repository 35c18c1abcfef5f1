#include "job/answer.h"

#include "analysis/analysis.h"
#include "check/check.h"
#include "check/costs.h"
#include "check/optimum.h"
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

static void check_one(const Job *job, const Task *task, size_t property, Result *result) {
    const Problem *problem = &task->problem;
    if (!result->engine) result->engine = job->engine->name;
    normal_form_restore(task->normal, result);
    describe_question(job, task, property, result);
    result->earliest = problem->earliest && result->verdict == VERDICT_HOLDS &&
                       (problem->ranking ? result->is_also_earliest : result->lower_bound == ABSENT);
    check_shape(problem, result);
    if (result->fault) return;
    if (result->cost_count)
        tidy_ranked_plan(problem, result, plan_costs_no_more);
    else
        tidy_plan(problem, result);
    if (result->has_cost_bounds) plan_reprice(problem, result);
    check_answer(problem, property, result);
    if (task->is_negated && result->verdict != VERDICT_UNKNOWN) turn_round(result);
}

/* `next` is the engine's answer about the point after those of the front. Returns its best plan, if it has
 * one, and leaves it unknown: it then stands for the rest of the front. */
static Result *take_candidate(const Task *task, Result *next) {
    if (next->verdict != VERDICT_HOLDS) return NULL;
    Result *candidate = result_new();
    result_copy_answer(candidate, next, task->spec->binder_count);
    candidate->has_cost_bounds = next->has_cost_bounds;
    memcpy(candidate->cost_bounds, next->cost_bounds, sizeof next->cost_bounds);
    g_autoptr(Result) unknown = result_new();
    result_copy_answer(next, unknown, 0);
    next->has_cost_bounds = false;
    return candidate;
}

static void name_in_front(const Task *task, Result *result, guint index) {
    g_autofree char *name = result->cost_count ? g_strdup_printf("point %u", index + 1)
                                               : g_strdup(index ? "further points" : "front");
    result->front = task->name ? task->name : "";
    result->name = result_text(result, "%s%s%s", result->front, task->name ? ", " : "", name);
}

/* Puts the points before the engine's one result, which stays only if it has something to say. */
static void check_points(const Job *job, const Task *task, GPtrArray *results) {
    Result *next = results->pdata[0], *candidate = take_candidate(task, next);
    g_autoptr(GPtrArray) points = incumbent_front(task->normal->problem.incumbent);
    const bool is_complete = next->verdict == VERDICT_VIOLATED && points->len && !next->fault;
    const guint proved = points->len;
    if (candidate) g_ptr_array_add(points, candidate);
    for (guint i = 0; i < points->len; i++) {
        Result *point = points->pdata[i];
        point->engine = next->engine;
        point->effort = next->effort / points->len;
        check_one(job, task, 0, point);
    }
    check_front(&task->problem, (Result *const *)points->pdata, proved, is_complete);
    if (is_complete)
        g_ptr_array_set_size(results, 0);
    else
        check_one(job, task, 0, next);
    while (points->len) g_ptr_array_insert(results, 0, g_ptr_array_steal_index(points, points->len - 1));
    for (guint i = 0; i < results->len; i++) name_in_front(task, results->pdata[i], i);
}

void answer_check(const Job *job, const Task *task, GPtrArray *results) {
    for (size_t property = 0; property < results->len; property++) {
        incumbent_complete(task->normal->problem.incumbent, results->pdata[property]);
        if (task->problem.ranking != RANKING_PARETO) check_one(job, task, property, results->pdata[property]);
    }
    if (task->problem.ranking == RANKING_PARETO) check_points(job, task, results);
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
    if (task->spec && task->spec->objective_count && !problem->ranking && result->verdict == VERDICT_HOLDS)
        result_add_note(result, "verify ignores the objectives. synth minimises them.");
    given_add_notes(job, task, result);
}
