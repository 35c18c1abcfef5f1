/* What stands between an engine and the user: replay and tidying. The engine here is a script. */
#include "job/job.h"
#include "support/support.h"
#include <string.h>

/* A letter for each action, and a comma between traces. `J` jumps two cells. */
static const char *script;
static Verdict scripted_verdict;

static Step scripted_step(const Machine *machine, State state, char letter) {
    Step moves[MOST_GRID_MOVES];
    for (size_t i = machine_moves(machine, state, moves); i-- > 0;)
        if (symbol_name(moves[i].action)[0] == letter) return moves[i];
    return (Step){state, moves[0].action, state + 2};
}

static void scripted_solve(const Problem *problem, Result *const *results) {
    g_auto(GStrv) plans = g_strsplit(script, ",", -1);
    Result *result = results[0];
    result->verdict = scripted_verdict;
    const bool holds = scripted_verdict == VERDICT_HOLDS;
    for (Frame frame = 0; plans[frame]; frame++) {
        Trace *trace = result_add_trace(result, problem, frame, holds ? ROLE_WITNESS : ROLE_COUNTEREXAMPLE,
                                        strlen(plans[frame]));
        for (size_t i = 0; i < trace->length; i++)
            trace->steps[i] = scripted_step(
                trace->machine, i ? trace->steps[i - 1].to : trace->machine->initial[0], plans[frame][i]);
        if (holds) result->done = (Time)trace->length - 1;
    }
}

/* The plans as they are shown, or the error. */
static char *shown(const char *formula, Verdict verdict, const char *plans) {
    const char *const models[] = {scratch_file("m.yaml", "map: |\n  S..D\n  ..P.\ninitial: S\n"), NULL};
    g_autoptr(Job) job =
        hypertwtl_new(&(HypertwtlRequest){.command = HYPERTWTL_SYNTH, .models = models, .formula = formula});
    assert_true(job_prepare(job));
    static const Engine scripted = {.name = "scripted", .solve = scripted_solve};
    job->engine = &scripted;
    script = plans;
    scripted_verdict = verdict;
    if (hypertwtl_solve(job) == HYPERTWTL_FAULT) {
        assert_null(hypertwtl_json(job));
        return g_strdup(hypertwtl_error(job));
    }
    const Result *result = job->results->pdata[0];
    GString *text = g_string_new(NULL);
    for (size_t k = 0; k < result->traces->len; k++) {
        if (k) g_string_append_c(text, ',');
        for (size_t i = 0; i < result_trace(result, k)->length; i++)
            g_string_append_c(text, symbol_name(result_trace(result, k)->steps[i].action)[0]);
    }
    return g_string_free(text, false);
}

static void a_wrong_answer_is_never_shown(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *formula;
        Verdict verdict;
        const char *plans, *fault;
    } cases[] = {
        {"[D]^[0,9]", VERDICT_HOLDS, "rJs", "step 1 of the witness run is no move"},
        {"[D]^[0,9]", VERDICT_HOLDS, "rrss", "does not satisfy"},
        {"[D]^[0,9]", VERDICT_HOLDS, "rrrss", "not the least"},
        {"[D]^[0,2]", VERDICT_HOLDS, "rrrs", "outside the time bound"},
        {"exists a, b. [D_a & D_b]^[0,9]", VERDICT_HOLDS, "rrrs", "are missing"},
        {"exists a. forall b. [D_a & !D_b]^[0,9]", VERDICT_HOLDS, "rrrs", "does not satisfy"},
        {"forall a. [D_a]^[0,9]", VERDICT_VIOLATED, "rrrs", "counterexample satisfies"},
        {"forall a. exists b. H^3 pos_a = pos_b", VERDICT_VIOLATED, "rr", "counterexample satisfies"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *error = shown(cases[i].formula, cases[i].verdict, cases[i].plans);
        assert_contains(error, cases[i].fault);
    }
}

static void a_robot_with_time_to_spare_waits(G_GNUC_UNUSED void **state) {
    static const char *const cases[][3] = {
        {"[D]^[5,5]", "rlrrrl", "ssrrrs"},
        {"[D]^[5,5]", "drrrus", "srrrss"},
        {"[P]^[0,3] * [D]^[1,1]", "drrrus", "drrrus"},
        {"exists a, b. [D_a]^[3,3]", "rrrs,drrs", "rrrs,ssss"},
        {"exists a, b. [D_a]^[5,5] while action_a = action_b", "rlrrrs,rlrrrs", "ssrrrs,ssrrrs"},
        {"exists a. forall b. [D_a]^[5,5] by [D_b]^[5,5]", "durrrs", "ssrrrs"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *plans = shown(cases[i][0], VERDICT_HOLDS, cases[i][1]);
        assert_string_equal(plans, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_answer_is_never_shown),
        cmocka_unit_test(a_robot_with_time_to_spare_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
