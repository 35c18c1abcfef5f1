/* The team engine against the search engine. `test_team_random FIRST COUNT` runs other seeds. */
#include "check/check.h"
#include "engine/engine.h"
#include "engine/mapf/mapf.h"
#include "engine/mapf/random_team.h"
#include "engine/random_tuning.h"
#include "engine/search/search.h"
#include "model/read/read.h"
#include "model/robot_forms.h"
#include "support/support.h"
#include <stdlib.h>

enum { MOST_EFFORT = 300000 };

typedef struct Tally {
    guint32 first, count;
    bool is_observed, has_robots, are_groups;
    size_t plans, refutations, undecided;
} Tally;

/* A third of the seeds have the standard tuning. The others have a drawn one, under which these small teams
 * reach pair constraints, negotiation and SAT. The team is never handed to the search engine. */
static void compare(const Problem *problem, guint32 seed, const RandomTeam *team, Tally *tally) {
    Tuning tuning = seed % 3 ? tuning_random(seed) : STANDARD_TUNING;
    tuning.team_delegates = false;
    Problem tuned = *problem;
    tuned.tuning = &tuning;
    g_autoptr(Result) ours = result_new(), theirs = result_new();
    team_solve(&tuned, &ours);
    check_answer(problem, 0, ours);
    search_solve(problem, &theirs);
    const bool decided = ours->verdict != VERDICT_UNKNOWN && theirs->verdict != VERDICT_UNKNOWN;
    if (ours->fault || (decided && (ours->verdict != theirs->verdict || ours->done != theirs->done)))
        fail_msg("seed %u: team says %s at %d, search says %s at %d. %s\n%s%s", seed,
                 verdict_name(ours->verdict), ours->done, verdict_name(theirs->verdict), theirs->done,
                 ours->fault ? ours->fault : "", team->model->str, team->formula->str);
    tally->plans += decided && ours->verdict == VERDICT_HOLDS;
    tally->refutations += decided && ours->verdict == VERDICT_VIOLATED;
    tally->undecided += !decided;
}

static void check_seed(guint32 seed, Budget *budget, Tally *tally) {
    static const char *const secrets[] = {" while !knows(y_a, once(x = 1))",
                                          " while !knows(x_b, y = 0, 1) & !knows(y_a, x = 2)",
                                          " by [knows(changes(x_a), once(y = 1))]^[0,9]",
                                          " while !knows(y_b & action_b = \"stay\", x > 1, ever)"};
    g_auto(RandomTeam) team = (tally->are_groups ? random_group : random_team)(seed, tally->has_robots);
    if (tally->is_observed) g_string_append(team.formula, secrets[seed / 3 % G_N_ELEMENTS(secrets)]);
    g_auto(Diagnostics) diagnostics = {0};
    const char *path = scratch_file("team.yaml", team.model->str);
    g_autoptr(Model) model = model_read(&path, 1, &(ReadOptions){0}, &diagnostics);
    remove(path);
    if (!model) fail_msg("seed %u gives a bad model: %s", seed, diagnostics.error);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    if (seed % 2) model_draw_robot_form(model, random, true);
    g_autoptr(Source) source = source_new("formula", team.formula->str, team.formula->len, &diagnostics);
    g_autoptr(Spec) spec = spec_parse(source, &model->vocabulary, &(SpecOptions){0}, &diagnostics);
    if (!spec) fail_msg("seed %u gives a bad formula: %s", seed, diagnostics.error);
    g_autofree const Machine **machines = g_new(const Machine *, spec->binder_count);
    for (size_t i = 0; i < spec->binder_count; i++)
        machines[i] = model_machine(model, spec->binders[i].range, budget);
    compare(&(Problem){QUESTION_HYPER, model, spec, machines, .earliest = true, .most_effort = MOST_EFFORT,
                       .budget = budget},
            seed, &team, tally);
}

static void agrees_with_search(void **state) {
    Tally *tally = *state;
    g_autoptr(Budget) budget = budget_new(0, 0);
    for (guint32 seed = tally->first; seed < tally->first + tally->count; seed++)
        check_seed(seed, budget, tally);
    print_message("%zu plans, %zu refutations, %zu undecided\n", tally->plans, tally->refutations,
                  tally->undecided);
    assert_true(tally->plans > tally->count / 4);
    assert_true(tally->refutations > tally->count / 8);
    assert_true(tally->undecided < tally->count / 8);
}

int main(int argc, char **argv) {
    Tally tally = {.first = argc > 2 ? atoi(argv[1]) : 0, .count = argc > 2 ? atoi(argv[2]) : 150};
    Tally observed = {tally.first, tally.count, .is_observed = true},
          robots = {tally.first, tally.count, .has_robots = true},
          groups = {tally.first, tally.count, .are_groups = true};
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(agrees_with_search, &tally),
                                       cmocka_unit_test_prestate(agrees_with_search, &observed),
                                       cmocka_unit_test_prestate(agrees_with_search, &robots),
                                       cmocka_unit_test_prestate(agrees_with_search, &groups)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
