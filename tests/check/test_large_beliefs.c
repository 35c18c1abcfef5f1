/* The checker's `knows` on maps where a belief has thousands of states. */
#include "check/check.h"
#include "check/word.h"
#include "engine/hyper/prepared.h"
#include "model/observer/observer.h"
#include "support/support.h"

static Job *job_on_floor(int side, const char *starts, const char *formula) {
    g_autofree char *model = g_strdup_printf(
        "size: [%d, %d]\ninitial: %s\nregions: {vault: {rect: [20, 0, 30, %d]}, dock: [%d, 0]}\n"
        "observe: {cam: {gate: {rect: [40, 0, 41, 3]}}}\n",
        side, side, starts, side - 1, side - 1);
    return prepared_job("floor.yaml", model, formula);
}

/* A plan from the first initial state: two waits and a move to the right, until the wall. */
static Result *slow_crossing(const Problem *problem, size_t length) {
    Result *result = result_new();
    result->verdict = VERDICT_HOLDS;
    result->done = (Time)length - 1;
    const Trace *trace = result_add_trace(result, problem, 0, ROLE_WITNESS, length);
    const Symbol stay = symbol_intern("stay"), right = symbol_intern("right");
    State state = trace->machine->initial[0];
    for (size_t at = 0; at < length; state = trace->steps[at++].to) {
        Step moves[MOST_GRID_MOVES];
        trace->steps[at] = (Step){state, stay, state};
        for (size_t i = machine_moves(trace->machine, state, moves); at % 3 == 2 && i-- > 0;)
            if (moves[i].action == right) trace->steps[at] = moves[i];
    }
    return result;
}

/* These runs are long enough for the checker to forget its early beliefs on the way. */
static void it_agrees_with_the_observer_of_the_engines(G_GNUC_UNUSED void **state) {
    enum { SIDE = 400, STEPS = 600 };
    static const char *const formulas[] = {
        "knows(x, y < 300, 20)", "knows(x, !once(y > 250))", "knows(x & cam, x > 150 & y < 399, ever)",
        "knows(changes(cam), x < 42, 1)", "knows(changes(cam), once(vault) & !initially(dock))"};
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
        g_autoptr(Job) job = job_on_floor(SIDE, "[0, 0]", formulas[i]);
        const Problem *problem = job_problem(job);
        g_autoptr(Result) result = slow_crossing(problem, STEPS);
        result->effort = 1 << 26;
        const Trace *trace = result_trace(result, 0);
        g_autoptr(TraceWord) word = trace_word_new(problem, result, ROLE_WITNESS, ROLE_WITNESS);
        g_autoptr(Arena) arena = arena_new();
        Observer *observer = observer_new(arena, trace->machine, problem->spec->knowledge, problem->budget);
        size_t known = 0;
        for (size_t at = 0; at < STEPS; at++) {
            const bool knows = observer_read(observer, trace->machine, trace->steps[at]) != NOT_KNOWN;
            assert_int_equal(trace_word_value(word, problem->spec->body->state, at), knows);
            known += knows;
        }
        assert_in_range(known, 1, STEPS - 1);
    }
}

static Checked checked_on_floor(int side) {
    const int steps = 3 * side - 2;
    g_autofree char *starts = g_strdup_printf("{rect: [0, 0, %d, %d]}", side - 1, side - 1);
    g_autofree char *formula =
        g_strdup_printf("[dock]^[0,%d] while !knows(cam, once(vault) & y = 0 & x > 60)", steps);
    g_autoptr(Job) job = job_on_floor(side, starts, formula);
    g_autoptr(Result) result = slow_crossing(job_problem(job), (size_t)steps);
    check_answer(job_problem(job), 0, result);
    assert_null(result->fault);
    return result->checked;
}

static void a_long_plan_is_confirmed_in_full(G_GNUC_UNUSED void **state) {
    assert_int_equal(checked_on_floor(128), CHECKED_ANSWER);
}

static void what_is_too_much_work_is_not_called_checked(G_GNUC_UNUSED void **state) {
    assert_int_equal(checked_on_floor(1024), CHECKED_RUNS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_the_observer_of_the_engines),
        cmocka_unit_test(a_long_plan_is_confirmed_in_full),
        cmocka_unit_test(what_is_too_much_work_is_not_called_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
