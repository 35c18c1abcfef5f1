/* The checker against brute force, on seeded random cases and random answers. HYPERTWTL_CASES and
 * HYPERTWTL_SEED start a longer hunt. */
#include "check/arrival.h"
#include "check/check.h"
#include "check/quantifiers.h"
#include "check/word.h"
#include "engine/hyper/brute_force.h"
#include "engine/hyper/knows_by_search.h"
#include "engine/hyper/prepared.h"
#include "engine/hyper/random_case.h"
#include "logic/hyper/knowledge_uses.h"
#include "model/joint_step.h"
#include "model/robot_forms.h"
#include "support/setting.h"
#include "support/support.h"

/* As the effort of an answer, it lets the checker finish whatever brute force can. */
enum { AMPLE_EFFORT = 1 << 26, ANSWERS_PER_CASE = 6 };

typedef struct Tally {
    size_t accepted, rejected;
} Tally;

/* Returns NULL or what is wrong. `expected` is the least deadline, or NEVER. */
typedef const char *CaseTest(const Problem *problem, Time expected, GRand *random, Tally *tally);

static void try_cases(CaseDrawer *draw, CaseTest *test, guint32 usual_count, size_t most_traces) {
    const guint32 first = test_setting("HYPERTWTL_SEED", 0),
                  count = test_setting("HYPERTWTL_CASES", usual_count);
    Tally tally = {0};
    for (guint32 seed = first, tried = 0; tried < count; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_auto(RandomCase) text = draw(random, CASE_SMALL);
        g_autoptr(Job) job = prepared_job("model.yaml", text.model->str, text.formula->str);
        if (job_problem(job)->spec->binder_count > most_traces) continue;
        tried++;
        if (seed % 2) job_draw_robot_form(job, random, false);
        const Time expected = brute_force(job_problem(job));
        const char *fault = expected == TOO_LARGE ? NULL : test(job_problem(job), expected, random, &tally);
        if (fault) fail_msg("seed %u: %s\n%s\n%s", seed, fault, text.formula->str, text.model->str);
    }
    print_message("%zu accepted, %zu rejected\n", tally.accepted, tally.rejected);
    assert_true(tally.accepted >= count / 20 && tally.rejected >= count / 20);
}

static Allowance ample(const Problem *problem) {
    return allowance_for_proof(problem, &(Result){.effort = AMPLE_EFFORT});
}

static const char *test_deadlines(const Problem *problem, Time expected, GRand *random, Tally *tally) {
    for (Time deadline = 0, last; deadline <= problem->spec->body->bound; deadline++) {
        Allowance allowance = ample(problem);
        const DeadlineQuery query = {problem, deadline, .expects_done = g_rand_boolean(random)};
        const bool is_done = expected <= deadline;
        if (quantifiers_decide(&query, &allowance, &last) != (is_done ? DECISION_DONE : DECISION_NOT_DONE))
            return "the wrong decision";
        ++*(is_done ? &tally->accepted : &tally->rejected);
    }
    return NULL;
}

static void every_deadline_is_decided_rightly(G_GNUC_UNUSED void **state) {
    try_cases(random_case, test_deadlines, 250, SIZE_MAX);
    try_cases(random_case_with_knows, test_deadlines, 150, SIZE_MAX);
    try_cases(random_case_with_robots, test_deadlines, 100, SIZE_MAX);
}

static void add_random_run(Result *result, const Problem *problem, Frame frame, Role role, size_t length,
                           GRand *random) {
    const Trace *trace = result_add_trace(result, problem, frame, role, length);
    const Machine *machine = trace->machine;
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    State state = machine->initial[g_rand_int_range(random, 0, (int)machine->initial_count)];
    for (size_t at = 0; at < length; state = trace->steps[at++].to)
        trace->steps[at] = moves[g_rand_int_range(random, 0, (int)machine_moves(machine, state, moves))];
}

/* One trace pauses, as often as it may at most. */
static void add_random_timing(Result *result, const Spec *spec, size_t steps, GRand *random) {
    const size_t count = spec->binder_count, pausing = (size_t)g_rand_int_range(random, 0, (int)count);
    result->advance_steps = steps;
    result->advances = ARENA_NEW(result->arena, bool, steps *count);
    Time pauses = 0;
    for (size_t at = 0; at < steps * count; at++) {
        result->advances[at] =
            at % count != pausing || pauses == spec->timing.drift || g_rand_boolean(random);
        pauses += !result->advances[at];
    }
}

/* Random runs, as a plan or a counterexample. */
static Result *random_answer(const Problem *problem, GRand *random) {
    const Spec *spec = problem->spec;
    const bool holds = spec->binders[0].quantifier == EXISTS;
    const Time last = g_rand_int_range(random, 0, spec->body->bound + 1);
    const size_t leading = problem_leading_count(problem);
    Result *result = result_new();
    result->verdict = holds ? VERDICT_HOLDS : VERDICT_VIOLATED;
    result->done = holds ? last : ABSENT;
    result->effort = AMPLE_EFFORT;
    for (Frame frame = 0; frame < leading; frame++)
        add_random_run(result, problem, frame, holds ? ROLE_WITNESS : ROLE_COUNTEREXAMPLE, (size_t)last + 1,
                       random);
    if (spec->timing.present && leading == spec->binder_count &&
        spec->timing.quantifier == spec->binders[0].quantifier)
        add_random_timing(result, spec, (size_t)last, random);
    return result;
}

/* The checker knows where the last step of a run leads, which brute force takes as open on a graph. */
static bool is_comparable(const Problem *problem, const Result *result) {
    return problem->model->grid || result->verdict == VERDICT_HOLDS ||
           result_trace(result, 0)->length > (size_t)problem->spec->body->bound;
}

static const char *test_answers(const Problem *problem, G_GNUC_UNUSED Time expected, GRand *random,
                                Tally *tally) {
    for (int i = 0; i < ANSWERS_PER_CASE; i++) {
        g_autoptr(Result) result = random_answer(problem, random);
        const Time done = brute_force_after(problem, result, result_trace(result, 0)->length);
        if (done == TOO_LARGE) continue;
        const bool is_right = result->verdict == VERDICT_HOLDS ? done <= result->done : done == NEVER;
        check_answer(problem, 0, result);
        if (is_right && result->fault) return g_intern_string(result->fault);
        if (is_right && result->checked != CHECKED_ANSWER) return "a right answer is not checked in full";
        if (!is_right && !result->fault && is_comparable(problem, result))
            return "a wrong answer is accepted";
        ++*(result->fault ? &tally->rejected : &tally->accepted);
    }
    return NULL;
}

static void just_the_right_answers_are_accepted(G_GNUC_UNUSED void **state) {
    try_cases(random_case, test_answers, 250, SIZE_MAX);
    try_cases(random_case_with_knows, test_answers, 100, SIZE_MAX);
    try_cases(random_case_with_robots, test_answers, 100, SIZE_MAX);
}

/* Accepted are the steps at which it knows. The steps are asked for in a random order. */
static const char *test_use(const Problem *problem, const TraceWord *word, const Expr *use, GRand *random,
                            Tally *tally) {
    const Knowledge *knowledge = spec_knowledge_of(problem->spec, use);
    const Trace *trace = word->traces[use->frame];
    const size_t width = knowledge->view_count;
    g_autofree Value *seen = g_new(Value, trace->length * width);
    for (size_t at = 0; at < trace->length * width; at++)
        seen[at] = machine_evaluate(trace->machine, knowledge->view[at % width], trace->steps[at / width]);
    for (size_t i = 0; i < trace->length / 2; i++) {
        const size_t step = (size_t)g_rand_int_range(random, 0, (int)trace->length);
        const bool knows = knows_by_search(trace->machine, knowledge, seen, step + 1);
        if (trace_word_value(word, use, step) != knows) return "the wrong value";
        ++*(knows ? &tally->accepted : &tally->rejected);
    }
    return NULL;
}

static const char *test_long_runs(const Problem *problem, G_GNUC_UNUSED Time expected, GRand *random,
                                  Tally *tally) {
    enum { STEPS = 24, READINGS = 2 }; /* the second finds what the result remembers of the first */
    g_autoptr(Result) result = result_new();
    for (Frame frame = 0; frame < problem->spec->binder_count; frame++)
        add_random_run(result, problem, frame, ROLE_WITNESS, STEPS, random);
    g_autoptr(GPtrArray) uses = spec_knowledge_uses(problem->spec);
    const char *fault = NULL;
    for (int reading = 0; reading < READINGS; reading++) {
        g_autoptr(TraceWord) word = trace_word_new(problem, result, ROLE_WITNESS, ROLE_WITNESS);
        for (guint i = 0; i < uses->len && !fault; i++)
            fault = test_use(problem, word, uses->pdata[i], random, tally);
    }
    return fault;
}

static void knows_has_its_value_along_long_runs(G_GNUC_UNUSED void **state) {
    try_cases(random_case_with_knows, test_long_runs, 100, 1);
}

/* Accepted are the bounds that are exact, and rejected those that are merely sound. */
static const char *test_bound(const Problem *problem, G_GNUC_UNUSED Time expected,
                              G_GNUC_UNUSED GRand *random, Tally *tally) {
    Spec spec = *problem->spec;
    spec.binders = &(Binder){"a", EXISTS, problem->spec->binders[0].range};
    Problem planning = *problem;
    planning.spec = &spec;
    const Time limit = spec.body->bound + 1, least = brute_force(&planning), earliest = MIN(least, limit);
    Allowance allowance = ample(problem);
    g_autoptr(Progression) progression = progression_new(&allowance);
    const Machine *machine = problem->machines[0];
    const Time bound = arrival_bound(machine, machine->initial, machine->initial_count, spec.body, limit,
                                     progression, &allowance);
    ++*(bound == earliest ? &tally->accepted : &tally->rejected);
    return bound > earliest ? "the bound is too high" : NULL;
}

static void no_run_is_done_before_the_arrival_bound(G_GNUC_UNUSED void **state) {
    try_cases(random_case, test_bound, 300, 1);
    try_cases(random_case_with_knows, test_bound, 100, 1);
    try_cases(random_case_with_robots, test_bound, 150, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_deadline_is_decided_rightly),
        cmocka_unit_test(just_the_right_answers_are_accepted),
        cmocka_unit_test(knows_has_its_value_along_long_runs),
        cmocka_unit_test(no_run_is_done_before_the_arrival_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
