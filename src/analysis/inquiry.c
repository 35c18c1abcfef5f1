#include "analysis/inquiry.h"

#include "check/check.h"
#include "engine/engine.h"
#include "engine/tidy.h"
#include "logic/hyper/print.h"
#include <string.h>

enum { QUESTION_EFFORT = 100 }; /* what asking costs, beside the engine's own count */

Result *inquire(Inquiry *inquiry, SideQuestion question) {
    Problem problem = *inquiry->problem;
    if (inquiry->left <= 0 || budget_stopped(problem.budget)) return result_new();
    Spec spec = *problem.spec;
    g_autofree Binder *binders = g_memdup2(spec.binders, spec.binder_count * sizeof *binders);
    for (size_t frame = 0; frame < spec.binder_count; frame++)
        binders[frame].quantifier = question.quantifier;
    spec.binders = binders;
    spec.timing = (Timing){spec.timing.present && !question.in_step, question.quantifier, spec.timing.drift};
    spec.body = question.body;
    spec.premise = spec.conclusion = NULL;
    problem.spec = &spec;
    problem.earliest = question.earliest;
    problem.most_effort = (Effort)inquiry->left;
    if (question.machines) problem.machines = question.machines;
    Result *answer = engine_ask(&problem);
    inquiry->left -= QUESTION_EFFORT + (int64_t)answer->effort;
    if (question.shown && !answer->fault) tidy_plan(&problem, answer);
    if (!problem.machines && !answer->fault)
        check_answer(&problem, 0, answer); /* tables are not replayed later */
    if (answer->fault || (question.earliest && answer->lower_bound != ABSENT))
        answer->verdict = VERDICT_UNKNOWN;
    return answer;
}

Verdict inquire_verdict(Inquiry *inquiry, SideQuestion question) {
    g_autoptr(Result) answer = inquire(inquiry, question);
    return answer->verdict;
}

static const char **copy_texts(Arena *arena, const char *const *texts, size_t count) {
    const char **copies = texts ? ARENA_NEW(arena, const char *, count) : NULL;
    for (size_t i = 0; texts && i < count; i++)
        copies[i] = texts[i] ? arena_text(arena, texts[i], strlen(texts[i])) : NULL;
    return copies;
}

static Table *copy_table(Arena *arena, const Table *table, size_t rows) {
    const size_t columns = table->column_count;
    const Table copy = {columns, copy_texts(arena, table->names, columns),
                        arena_copy(arena, table->sorts, columns * sizeof *table->sorts),
                        copy_texts(arena, table->cells, rows * columns),
                        copy_texts(arena, table->events, rows)};
    return arena_copy(arena, &copy, sizeof copy);
}

void inquiry_show(Inquiry *inquiry, const Trace *trace, Role role) {
    Trace *copy = result_add_trace(inquiry->result, inquiry->problem, trace->frame, role, trace->length);
    if (trace->table)
        copy->table = copy_table(inquiry->result->arena, trace->table, trace->length);
    else
        memcpy(copy->steps, trace->steps, trace->length * sizeof(Step));
}

void inquiry_show_timing(Inquiry *inquiry, const Result *answer, Role role) {
    Result *result = inquiry->result;
    if (result->advances || !answer->advances) return;
    const size_t count = answer->advance_steps * inquiry->problem->spec->binder_count;
    result->advances = arena_copy(result->arena, answer->advances, count * sizeof(bool));
    result->advance_steps = answer->advance_steps;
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
