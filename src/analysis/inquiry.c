#include "analysis/inquiry.h"

#include "check/check.h"
#include "engine/engine.h"
#include "engine/tidy.h"
#include "logic/hyper/print.h"

enum { QUESTION_EFFORT = 100 }; /* what asking costs, beside the engine's own count */

Result *inquire(Inquiry *inquiry, SideQuestion question) {
    Problem problem = *inquiry->problem;
    if (inquiry->left <= 0 || budget_stopped(problem.budget)) return result_new();
    Spec spec = *problem.spec;
    g_autofree Binder *binders = spec_binders_all(&spec, question.quantifier);
    spec.binders = binders;
    spec.timing = (Timing){spec.timing.present && !question.in_step, question.quantifier, spec.timing.drift};
    spec.body = question.body;
    spec.premise = spec.conclusion = NULL;
    problem.question = QUESTION_HYPER;
    problem.spec = &spec;
    problem.earliest = question.earliest;
    problem.most_effort = (Effort)inquiry->left;
    if (question.machines) problem.machines = question.machines;
    Result *answer = engine_ask(&problem);
    inquiry->left -= QUESTION_EFFORT + (int64_t)answer->effort;
    if (question.shown && !answer->fault) tidy_plan(&problem, answer);
    if (!problem.machines && !answer->fault)
        check_answer(&problem, 0, answer); /* tables are not checked later */
    if (answer->fault || (question.earliest && answer->lower_bound != ABSENT))
        answer->verdict = VERDICT_UNKNOWN;
    return answer;
}

Verdict inquire_verdict(Inquiry *inquiry, SideQuestion question) {
    g_autoptr(Result) answer = inquire(inquiry, question);
    return answer->verdict;
}

void inquiry_show(Inquiry *inquiry, const Trace *trace, Role role) {
    const Problem *problem = inquiry->problem;
    Trace *copy = result_copy_trace(inquiry->result, trace);
    copy->role = role;
    if (problem->machines) copy->machine = problem->machines[trace->frame];
}

void inquiry_show_timing(Inquiry *inquiry, const Result *answer, Role role) {
    if (inquiry->result->advances || !answer->advances) return;
    result_copy_timing(inquiry->result, answer, inquiry->problem->spec->binder_count);
    inquiry->timed_role = role;
}

void inquiry_show_all(Inquiry *inquiry, const Result *answer, Role role) {
    for (size_t i = 0; i < answer->traces->len; i++) inquiry_show(inquiry, result_trace(answer, i), role);
    inquiry_show_timing(inquiry, answer, role);
}

const char *inquiry_text(const Inquiry *inquiry, const Formula *formula) {
    g_autoptr(GString) text = g_string_new(NULL);
    print_formula(inquiry->problem->spec, formula, text);
    return arena_text(inquiry->result->arena, text->str, text->len);
}
