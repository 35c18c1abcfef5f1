/* What stands between an engine and the user: the checker and tidying. The engine here is a script. */
#include "job/job.h"
#include "problem/incumbent.h"
#include "support/support.h"
#include <string.h>

/* A letter for each action, and a comma between traces. `J` jumps two cells. A number in place of them is a
 * deadline without traces. After a plan, "=4 2" are its costs, and "<4 2" those of one that is left to the
 * incumbent. Semicolons part the points of a front. */
static const char *script;
static Verdict scripted_verdict;

static const char open_floor[] = "map: |\n  S..D\n  ..P.\ninitial: S\n";
static const char two_starts[] = "map: |\n  S..D\n  S#..\ninitial: S\n";

static Step scripted_step(const Machine *machine, State state, char letter) {
    Step moves[MOST_GRID_MOVES];
    for (size_t i = machine_moves(machine, state, moves); i-- > 0;)
        if (symbol_name(moves[i].action)[0] == letter) return moves[i];
    return (Step){state, moves[0].action, state + 2};
}

static void read_script(const Problem *problem, const char *text, Result *result) {
    g_auto(GStrv) parts = g_strsplit_set(text, "=< ", -1);
    g_auto(GStrv) plans = g_strsplit(*text ? parts[0] : "", ",", -1);
    for (char **cost = parts + (*text != 0); *cost; cost++)
        result->costs[result->cost_count++] = g_ascii_strtoll(*cost, NULL, 10);
    result->verdict = scripted_verdict;
    const bool holds = scripted_verdict == VERDICT_HOLDS;
    if (g_ascii_isdigit(*script)) result->done = *script - '0';
    for (Frame frame = 0; !g_ascii_isdigit(*script) && plans[frame]; frame++) {
        Trace *trace = result_add_trace(result, problem, frame, holds ? ROLE_WITNESS : ROLE_COUNTEREXAMPLE,
                                        strlen(plans[frame]));
        for (size_t i = 0; i < trace->length; i++)
            trace->steps[i] = scripted_step(
                trace->machine, i ? trace->steps[i - 1].to : trace->machine->initial[0], plans[frame][i]);
        if (holds) result->done = (Time)trace->length - 1;
    }
}

static void scripted_solve(const Problem *problem, Result *const *results) {
    if (problem->ranking != RANKING_PARETO && !strchr(script, '<')) {
        read_script(problem, script, results[0]);
        return;
    }
    g_auto(GStrv) points = g_strsplit(script, ";", -1);
    for (char **point = points; *point; point++) {
        g_autoptr(Result) plan = result_new();
        read_script(problem, *point, plan);
        (strchr(*point, '<') ? incumbent_offer : incumbent_add_to_front)(problem, plan);
    }
    results[0]->verdict = strchr(script, '<') ? VERDICT_UNKNOWN : VERDICT_VIOLATED;
}

static Job *scripted_job(const char *model, const char *formula, Verdict verdict, const char *plans) {
    static const char *models[2];
    models[0] = scratch_file("m.yaml", model);
    Job *job = hypertwtl_new(&(HypertwtlRequest){
        .command = HYPERTWTL_SYNTH, .models = models, .formula = formula, .pareto = strchr(plans, ';')});
    assert_true(job_prepare(job));
    static const Engine scripted = {.name = "scripted", .solve = scripted_solve};
    job->engine = &scripted;
    script = plans;
    scripted_verdict = verdict;
    return job;
}

/* The plans as they are shown, or the error. */
static char *shown(const char *model, const char *formula, Verdict verdict, const char *plans) {
    g_autoptr(Job) job = scripted_job(model, formula, verdict, plans);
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
    for (size_t i = 0; i < result->cost_count; i++)
        g_string_append_printf(text, "%s%ld", i ? " " : "=", result->costs[i]);
    return g_string_free(text, false);
}

typedef struct WrongAnswer {
    const char *formula;
    Verdict verdict;
    const char *plans, *fault;
} WrongAnswer;

static void check_rejected(const WrongAnswer *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *error = shown(open_floor, cases[i].formula, cases[i].verdict, cases[i].plans);
        assert_contains(error, cases[i].fault);
    }
}

static void a_wrong_answer_is_never_shown(G_GNUC_UNUSED void **state) {
    static const WrongAnswer cases[] = {
        {"[D]^[0,9]", VERDICT_HOLDS, "rJs", "step 1 of the witness run is no move"},
        {"[D]^[0,9]", VERDICT_HOLDS, "rrss", "does not satisfy"},
        {"[D]^[0,9]", VERDICT_HOLDS, "rrrss", "not the least"},
        {"[D]^[0,2]", VERDICT_HOLDS, "rrrs", "outside the time bound"},
        {"exists a, b. [D_a & D_b]^[0,9]", VERDICT_HOLDS, "rrrs", "are missing"},
        {"exists a. forall b. [D_a & !D_b]^[0,9]", VERDICT_HOLDS, "rrrs", "does not satisfy"},
        {"forall a. [D_a]^[0,9]", VERDICT_VIOLATED, "rrrs", "counterexample satisfies"},
        {"forall a. exists b. H^3 pos_a = pos_b", VERDICT_VIOLATED, "rr", "counterexample satisfies"},
        {"[D]^[0,9]", VERDICT_HOLDS, "drrrus", "not the least"},
        {"[D]^[0,9]", VERDICT_VIOLATED, "", "there is a plan"},
        {"forall a. [D_a]^[0,9]", VERDICT_HOLDS, "9", "not done by the deadline on all runs"},
        {"forall a. [x_a < 3]^[0,9]", VERDICT_HOLDS, "1", "not the least"},
        {"forall a. [D_a]^[0,9]", VERDICT_VIOLATED, "ss", "before failure is certain"},
        {"forall a. [D_a]^[0,99999]", VERDICT_VIOLATED, "rrr", "counterexample satisfies"},
        {"forall a, b. H^3 pos_a = pos_b", VERDICT_HOLDS, "3", "not done by the deadline"},
        /* An inner run that copies the plan ties with it. */
        {"exists a. forall b. [D_a]^[0,9] by [D_b]^[0,9]", VERDICT_HOLDS, "drrrus", "does not satisfy"},
        /* The one alibi does not copy the run. */
        {"forall a. exists b. H^2 (x_a = x_b & (x_a > 0 -> y_a != y_b))", VERDICT_VIOLATED, "srr",
         "counterexample satisfies"},
        {"forall a. exists b. H^3 (y_a = y_b & x_b = 0)", VERDICT_VIOLATED, "rrrs",
         "counterexample satisfies"},
        {"forall a. exists b. [D_a & P_b]^[0,9]", VERDICT_HOLDS, "9", "not done by the deadline"},
        {"exists a. forall b. exists c. [D_a]^[0,9] & [pos_b = pos_c & x_c = 0]^[3,3]", VERDICT_HOLDS, "rrrs",
         "does not satisfy"},
        {"forall a. exists b. forall c. [x_b >= x_c]^[3,3]", VERDICT_VIOLATED, "ssss",
         "counterexample satisfies"},
        {"exists a, b. forall timing drift 1. [D_a & D_b]^[0,3]", VERDICT_HOLDS, "rrrs,rrrs",
         "does not satisfy"},
        {"forall a, b. exists timing drift 1. H^3 x_a = x_b", VERDICT_VIOLATED, "rrrs,srrr",
         "counterexample satisfies"},
    };
    check_rejected(cases, G_N_ELEMENTS(cases));
}

/* The observer sees the column. It knows the row for as long as the robot moves right at every step. */
static void a_wrong_answer_about_knowledge_is_never_shown(G_GNUC_UNUSED void **state) {
    static const WrongAnswer cases[] = {
        {"[D]^[0,9] while !knows(x, D)", VERDICT_HOLDS, "rrrs", "does not satisfy"},
        {"[D]^[0,9] while !knows(x, x = 1 & y = 0, ever)", VERDICT_HOLDS, "rsrrs", "does not satisfy"},
        {"[D]^[0,9] while !knows(changes(x), once(x = 2))", VERDICT_HOLDS, "rrrs", "does not satisfy"},
        {"[D]^[0,9] while !knows(x, D)", VERDICT_HOLDS, "drrrus", "not the least"},
        {"[D]^[0,9] while !knows(x, D)", VERDICT_VIOLATED, "", "there is a plan"},
        {"forall a. H^3 !knows(x_a, D)", VERDICT_HOLDS, "3", "not done by the deadline"},
        {"forall a. H^3 !knows(changes(x_a), D)", VERDICT_VIOLATED, "rrrs", "counterexample satisfies"},
        {"exists a. forall b. [D_a]^[0,3] while (x_a = x_b -> !knows(x_b, D))", VERDICT_HOLDS, "rrrs",
         "does not satisfy"},
        {"exists a, b. forall timing drift 1. [knows(x_a, D)]^[0,3]", VERDICT_HOLDS, "rrrs,rrrs",
         "does not satisfy"},
        {"forall a. always !knows(x_a, D)", VERDICT_VIOLATED, "srrrs", "where the goal first fails"},
        {"forall a. always !knows(x_a, D)", VERDICT_VIOLATED, "rrrss", "where the goal first fails"},
    };
    check_rejected(cases, G_N_ELEMENTS(cases));
}

static void a_plan_is_tried_from_every_start(G_GNUC_UNUSED void **state) {
    g_autofree char *crashes =
        shown(two_starts, "exists a. forall b in crash. [action_a != action_b]^[0,9] | [D_b]^[0,9]",
              VERDICT_HOLDS, "rrrs");
    assert_contains(crashes, "does not satisfy");
    g_autofree char *dawdles =
        shown(two_starts, "exists a. forall b. pos_a = pos_b -> [D_a]^[0,9] by [D_b]^[0,9]", VERDICT_HOLDS,
              "srrrs");
    assert_contains(dawdles, "does not satisfy");
}

static void the_result_says_what_was_checked(G_GNUC_UNUSED void **state) {
    static const char large[] = "size: [200, 200]\ninitial: [0, 0]\nregions: {D: [199, 199]}\n";
    static const char counter[] =
        "svars { n: int } init { n = 0 } trans { 'n = n + 1 } candidates { \"c\": n >= 0 }";
    static const char *const cases[][4] = {
        {"m.yaml", open_floor, "synth -e '[D]^[0,9]'", "answer"},
        {"m.yaml", open_floor, "synth -e '[D]^[0,2]'", "answer"},
        {"m.yaml", open_floor, "verify --ctl 'AG EF D'", "answer"},
        {"m.yaml", open_floor, "verify --ltl 'F D'", "answer"},
        {"m.yaml", open_floor, "verify --ltl 'G x < 9'", "nothing"},
        {"m.yaml", large, "synth -e 'exists a. forall b. [D_a]^[0,999] by [D_b]^[0,999]'", "answer"},
        {"m.yaml", large, "synth -e 'exists a, b. [D_a & D_b]^[0,397]'", "nothing"},
        {"m.yaml", open_floor, "synth -e '[D]^[0,3] while !knows(x, D)'", "answer"},
        {"m.yaml", open_floor, "verify -e 'H^9 !knows(changes(x), D)'", "answer"},
        {"m.yaml", open_floor, "verify -e 'always !knows(x, D)'", "answer"},
        {"m.yaml", open_floor, "verify -e 'always !knows(changes(x), D)'", "nothing"},
        {"m.mkn", counter, "verify", "nothing"},
        {"m.mkn", counter, "synth -e '[n = 2]^[0,3]'", "answer"},
        {"m.mkn", counter, "verify -e 'H^9 n > 0'", "answer"},
        {"m.mkn", counter, "verify -e 'H^9 n < 2'", "runs"}, /* it ends at step 0, where failure is certain */
        {"m.mkn", counter, "synth -e 'exists a. forall b. [n_a = n_b + 0]^[0,3]'", "runs"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = run_program("%s %s --json", cases[i][2], scratch_file(cases[i][0], cases[i][1]));
        json_t *own = json_at(run.json, "properties/0");
        assert_string_equal(json_string_value(json_at(own ? own : run.json, "checked")), cases[i][3]);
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
        g_autofree char *plans = shown(open_floor, cases[i][0], VERDICT_HOLDS, cases[i][1]);
        assert_string_equal(plans, cases[i][2]);
    }
}

#define TRADE "[D]^[0,6] minimize total(y = 0), done"

static void wrong_costs_are_never_shown(G_GNUC_UNUSED void **state) {
    static const WrongAnswer cases[] = {
        {"[D]^[0,6] minimize total(x)", VERDICT_HOLDS, "rrrs", "the costs do not match the objectives"},
        {"[D]^[0,6] minimize total(x)", VERDICT_HOLDS, "rrrs=2", "does not have the costs stated"},
        {"[D]^[0,6] minimize total(x)", VERDICT_HOLDS, "rrrs<2", "does not have the costs stated"},
        {"[D]^[0,6] minimize done, settled(x > 1)", VERDICT_HOLDS, "rrrs=3 1",
         "does not have the costs stated"},
        {"[D]^[0,6] minimize finish([P]^[0,9])", VERDICT_HOLDS, "rrrs=0", "does not have the costs stated"},
        {"[D]^[0,6] minimize total(x > 0)", VERDICT_HOLDS, "srrrs=2", "the plan is not optimal"},
        {"[D]^[0,6] minimize total(P)", VERDICT_HOLDS, "rrrss=0", "done before its deadline"},
        {"exists a. forall b. [D_a]^[0,6] | P_b minimize total(P_a)", VERDICT_HOLDS, "rrrss=0",
         "done before its deadline"},
        {"exists a. forall b. [D_a]^[0,6] | P_b minimize total(y_a = 0)", VERDICT_HOLDS, "rrrs=3",
         "the plan is not optimal"},
        {TRADE, VERDICT_HOLDS, "rrrs=3 3", "the plan is not optimal"},
        {TRADE, VERDICT_HOLDS, "drrrus=1 5;drrrus=1 5", "not in order"},
        {TRADE, VERDICT_HOLDS, "rdrrus=2 5;rrrs=3 3", "the plan is not optimal"},
        {"[D]^[0,6] minimize total(y = 0), total(y = 1)", VERDICT_HOLDS, "drrrus=1 4;rrrs=3 0",
         "the front lacks a point"},
    };
    check_rejected(cases, G_N_ELEMENTS(cases));
}

static void a_front_that_is_cut_short_says_so(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job = scripted_job(open_floor, TRADE, VERDICT_HOLDS, "drrrus=1 5;rrrs<3 3");
    assert_int_equal(hypertwtl_solve(job), HYPERTWTL_UNKNOWN);
    assert_contains(hypertwtl_text(job), "the Pareto front is not complete. 1 of its points is proved.");
    assert_contains(hypertwtl_json(job), "\"costs\": [3, 3], \"optimal\": false, \"cost_bounds\": [2, 0]");
    assert_contains(hypertwtl_text(job), "further points: unknown");
}

static void tidying_raises_no_cost(G_GNUC_UNUSED void **state) {
    static const char *const cases[][3] = {
        {"[D]^[5,5] minimize total(y = 0)", "drrrus=1", "drrrus=1"},
        {"exists a, b. [D_a]^[3,3] minimize total(x_a)", "rrrs,drrs=3", "rrrs,ssss=3"},
        {"exists a, b. [D_a]^[3,3] minimize total(y_b = 0)", "rrrs,drrs=1", "rrrs,dsss=1"},
        /* A plan that is not proved optimal may gain by it, and ends where it is done. */
        {"[D]^[5,5] minimize total(x)", "rlrrrl<4", "ssrrrs=3"},
        {"[D]^[0,6] minimize total(x), done", "rrrsss<9 5", "rrrs=3 3"},
        {"exists a. forall b. [D_a]^[0,6] | P_b minimize done", "rrrsss<5", "rrrs=3"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *plans = shown(open_floor, cases[i][0], VERDICT_HOLDS, cases[i][1]);
        assert_string_equal(plans, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_answer_is_never_shown),
        cmocka_unit_test(a_wrong_answer_about_knowledge_is_never_shown),
        cmocka_unit_test(a_plan_is_tried_from_every_start),
        cmocka_unit_test(the_result_says_what_was_checked),
        cmocka_unit_test(a_robot_with_time_to_spare_waits),
        cmocka_unit_test(wrong_costs_are_never_shown),
        cmocka_unit_test(a_front_that_is_cut_short_says_so),
        cmocka_unit_test(tidying_raises_no_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
