/* Runs to look at where the verdict itself gives none, or gives a misleading one: whether an implication's
 * premise can be true, runs that satisfy the body together, and the runs that defeat them. */
#include "analysis/parts.h"
#include "analysis/pinned.h"
#include "check/word.h"
#include "logic/hyper/knowledge_uses.h"
#include "model/fixed_run.h"

/* Whether the witnesses are all the traces, and show by themselves that `formula` is done. */
static bool witnesses_show(const Inquiry *inquiry, const Formula *formula) {
    const Spec *spec = inquiry->problem->spec;
    if (!inquiry->problem->machines || (spec->timing.present && !inquiry->result->advances)) return false;
    g_autoptr(TraceWord) word = trace_word_new(inquiry->problem, inquiry->result, ROLE_WITNESS, ROLE_WITNESS);
    return word && formula_done(formula, &word->word, 0) != NEVER && !trace_word_is_void(word);
}

static bool premise_is_never_true(Inquiry *inquiry) {
    const Problem *problem = inquiry->problem;
    const Formula *premise = problem->spec->premise;
    FormulaPool *pool = problem->spec->pool;
    if (witnesses_show(inquiry, premise)) return false;
    if (witnesses_show(inquiry, formula_not(pool, premise))) return true;
    g_auto(Pinned) pinned = pin_traces(problem, inquiry->result, THEN_GOES_ON);
    const SideQuestion question = {EXISTS, formula_binary(pool, FORMULA_AND, pinned.follows, premise),
                                   .machines = pinned.machines};
    return inquire_verdict(inquiry, question) == VERDICT_VIOLATED;
}

void add_vacuity(Inquiry *inquiry) {
    inquiry->result->vacuous = inquiry->problem->spec->premise && premise_is_never_true(inquiry);
}

/* Traces that move in step are the easiest to read, and are one of the timings. */
static Result *find_example(Inquiry *inquiry, const Formula *goal) {
    SideQuestion question = {EXISTS, goal, .in_step = true, .earliest = inquiry->problem->earliest,
                             .shown = true};
    Result *answer = inquire(inquiry, question);
    if (answer->verdict != VERDICT_VIOLATED || !inquiry->problem->spec->timing.present) return answer;
    result_free(answer);
    question.in_step = false;
    return inquire(inquiry, question);
}

/* An example that needs a timing cannot be shown beside traces that have their own. */
static bool show_example(Inquiry *inquiry, const Result *example) {
    if (example->verdict != VERDICT_HOLDS || (example->advances && inquiry->result->advances)) return false;
    inquiry_show_all(inquiry, example, ROLE_EXAMPLE);
    return true;
}

void add_example(Inquiry *inquiry, const Formula *body, const Formula *premise) {
    const Formula *goal =
        premise ? formula_binary(inquiry->problem->spec->pool, FORMULA_AND, premise, body) : body;
    g_autoptr(Result) example = find_example(inquiry, goal);
    if (!show_example(inquiry, example) && example->verdict == VERDICT_VIOLATED && inquiry->result->vacuous)
        add_shortfall(inquiry, goal);
}

static bool observes_given_plan(const Problem *problem) {
    g_autoptr(GPtrArray) uses = spec_knowledge_uses(problem->spec);
    for (guint i = 0; i < uses->len; i++)
        if (problem->machines[((const Expr *)uses->pdata[i])->frame]->base) return true;
    return false;
}

/* Where each trace has only one run, no engine is needed. Under `always` they are shown until all repeat. */
static bool show_fixed_runs(const Problem *problem, Result *result) {
    const size_t count = problem->spec->binder_count;
    g_autoptr(Arena) arena = arena_new();
    const FixedRun *const *runs = fixed_runs_of(problem->machines, count, arena);
    size_t longest = 0;
    for (Frame frame = 0; frame < count; frame++) {
        if (!runs[frame]) return false;
        longest = MAX(longest, runs[frame]->length);
    }
    const size_t length = result->done == ABSENT ? longest : (size_t)result->done + 1;
    for (Frame frame = 0; frame < count; frame++) {
        Trace *trace = result_add_trace(result, problem, frame, ROLE_EXAMPLE, length);
        for (size_t step = 0; step < length; step++) trace->steps[step] = fixed_run_step(runs[frame], step);
    }
    return true;
}

void add_given_example(Inquiry *inquiry) {
    const Problem *problem = inquiry->problem;
    const Spec *spec = problem->spec;
    Result *result = inquiry->result;
    if (result->traces->len || result->vacuous || !problem->machines || !observes_given_plan(problem)) return;
    const bool is_shown = !spec->timing.present && show_fixed_runs(problem, result);
    if (!is_shown && spec->body)
        add_example(inquiry, spec->premise ? spec->conclusion : spec->body, spec->premise);
}

/* Had no universal runs defeated the example's existential ones, the formula would hold. */
static void add_refutation(Inquiry *inquiry, const Result *example) {
    const Problem *problem = inquiry->problem;
    const Spec *spec = problem->spec;
    if (spec->timing.present && (spec->timing.quantifier == EXISTS || !problem->machines)) return;
    g_auto(Pinned) pinned = pin_traces(problem, example, THEN_STAYS);
    const Formula *body =
        formula_binary(spec->pool, FORMULA_OR, formula_not(spec->pool, pinned.follows), spec->body);
    SideQuestion question = {FORALL, body, .in_step = true, .machines = pinned.machines};
    g_autoptr(Result) answer = inquire(inquiry, question);
    if (answer->verdict == VERDICT_HOLDS && spec->timing.present && !inquiry->result->advances) {
        result_free(answer);
        question.in_step = false;
        answer = inquire(inquiry, question);
    }
    if (answer->verdict != VERDICT_VIOLATED) return;
    for (size_t i = 0; i < answer->traces->len; i++)
        if (spec->binders[i].quantifier == FORALL)
            inquiry_show(inquiry, result_trace(answer, i), ROLE_REFUTATION);
    inquiry_show_timing(inquiry, answer, ROLE_REFUTATION);
}

/* What an example should achieve. In `excuse | task`, where the task is one trace's and the excuses compare
 * traces, an excused run shows as little as a false premise does. */
static const Formula *worthwhile_goal(const Spec *spec) {
    if (spec->premise) return formula_binary(spec->pool, FORMULA_AND, spec->premise, spec->conclusion);
    const Formula *body = spec->body, *task = NULL;
    if (body->op != FORMULA_OR) return body;
    g_autoptr(GPtrArray) excuses = g_ptr_array_new();
    for (size_t i = 0; i < body->count; i++) {
        const bool is_task = body->args[i]->op != FORMULA_STATE && body->args[i]->support->count == 1;
        if (is_task && task) return body;
        if (is_task)
            task = body->args[i];
        else
            g_ptr_array_add(excuses, (void *)body->args[i]);
    }
    if (!task) return body;
    const Formula *excused = formula_apply(spec->pool, FORMULA_OR, (void *)excuses->pdata, excuses->len);
    return formula_binary(spec->pool, FORMULA_BEFORE, task, excused);
}

/* With no example to defeat, runs on which the premise is true and the conclusion is not. */
static void add_failure(Inquiry *inquiry) {
    g_autoptr(Result) answer = inquire(inquiry, (SideQuestion){FORALL, .body = inquiry->problem->spec->body});
    if (answer->verdict == VERDICT_VIOLATED) inquiry_show_all(inquiry, answer, ROLE_REFUTATION);
}

void add_attempt(Inquiry *inquiry) {
    const Spec *spec = inquiry->problem->spec;
    const Formula *goal = worthwhile_goal(spec);
    g_autoptr(Result) example = find_example(inquiry, goal);
    if (example->verdict == VERDICT_VIOLATED) {
        if (spec->premise && !inquiry->result->traces->len) add_failure(inquiry);
        add_shortfall(inquiry, goal);
        if (spec->premise || goal == spec->body) return;
        result_free(example);
        example = find_example(inquiry, spec->body);
    }
    if (show_example(inquiry, example)) add_refutation(inquiry, example);
}
