/* The product of MDDs, alone and at widths that small maps exceed, against the search engine.
 * `test_joint_mdd FIRST COUNT` runs other seeds. */
#include "engine/hyper/prepared.h"
#include "engine/mapf/group/joint_mdd.h"
#include "engine/mapf/group/subgroups.h"
#include "engine/mapf/paths/expansion.h"
#include "engine/mapf/paths/space_time_search.h"
#include "engine/mapf/random_team.h"
#include "engine/mapf/schedule_search.h"
#include "engine/search/search.h"
#include "support/support.h"
#include <stdlib.h>

enum { MOST_EFFORT = 300000 };

typedef struct Tally {
    guint32 first, count;
    size_t compared, refuting,
        relaxed; /* cases; those with a refuted schedule; and with one by a relaxed pass */
} Tally;

typedef struct Trial {
    Group *group;
    bool has_plan, has_refuted, is_faulty;
} Trial;

static bool paths_are_a_plan(const Group *group, ReservationTable *table, Time finish) {
    Team *team = group->team;
    for (MetaAgent *agent = team->agents; agent < team->agents + team->agent_count; agent++) {
        if (agent->is_fixed) continue;
        reservations_add(table, agent);
        if (!paths_are_allowed(team, agent, finish + 1) || reservations_conflicts(table, agent)->count)
            return false;
    }
    return true;
}

static bool try_schedule(void *context, const TimeWindow *schedule) {
    Trial *trial = context;
    Team *team = trial->group->team;
    g_autoptr(Arena) arena = arena_new();
    ReservationTable *table = reservations_new(arena, team, schedule);
    for (size_t id = 0; id < team->agent_count; id++) agent_set_schedule(team, &team->agents[id], schedule);
    for (size_t i = 0; i < team->fixed.count; i++) {
        const MetaAgent *fixed = team->agent_of[team->fixed.items[i]];
        if (space_time_search(team, fixed, (PathQuery){.allowance = UNLIMITED}, NULL) != OUTCOME_FOUND)
            return true;
    }
    const Outcome outcome = joint_mdd_solve(trial->group, schedule, UNLIMITED, true);
    trial->has_refuted |= outcome == OUTCOME_NONE_EXISTS;
    trial->has_plan = outcome == OUTCOME_FOUND;
    trial->is_faulty |=
        trial->has_plan && !paths_are_a_plan(trial->group, table, schedule[TIME_FINISH].first);
    if (outcome == OUTCOME_UNDECIDED) team->work->limit = 0;
    return outcome == OUTCOME_NONE_EXISTS;
}

/* NULL unless the traces that move are one group, and what it finds is a plan for the formula. */
static Group *whole_group(Team *team) {
    if (!team || team->decomposition->is_relaxed) return NULL;
    AgentMember *members[MOST_MEMBERS];
    size_t count = 0;
    for (Frame frame = 0; frame < team->traces->count; frame++)
        if (!team->agent_of[frame]->is_fixed) members[count++] = &team->members[frame];
    return group_of(team, members, count);
}

static Time earliest_finish(Trial *trial, Time first) {
    Team *team = trial->group->team;
    ScheduleSearch *schedules = schedule_search_new(team);
    for (Time finish = first; finish <= stn_bound(team->network) && !work_exhausted(team->work); finish++) {
        visit_schedules(schedules, finish, try_schedule, trial);
        if (trial->has_plan) return finish;
    }
    return NEVER;
}

static Time leap_from_zero(Group *group) {
    Team *team = group->team;
    team->refuter = group;
    team->group_refutations = SIZE_MAX;
    group->refuting_work = MOST_EFFORT * MICROSECOND;
    return groups_leap(team, 0, stn_bound(team->network));
}

static void check_seed(guint32 seed, Tally *tally) {
    g_auto(RandomTeam) text = random_group(seed, seed % 4 == 0);
    g_autoptr(Job) job = prepared_job("team.yaml", text.model->str, text.formula->str);
    Problem problem = *job_problem(job);
    problem.most_effort = MOST_EFFORT;
    Work work = work_of(&problem);
    g_autoptr(Arena) arena = arena_new();
    Trial trial = {.group =
                       whole_group(team_new(arena, team_traces_new(arena, &problem, &work), PHASES_RELAXED))};
    if (!trial.group) return;
    trial.group->first_width = 1 + seed % 7;
    trial.group->freely_kept_bytes *= seed % 3;
    const Time first = seed % 2 ? leap_from_zero(trial.group) : 0, finish = earliest_finish(&trial, first);
    if (work_exhausted(&work)) return;
    if (trial.is_faulty) fail_msg("seed %u: no plan.\n%s%s", seed, text.model->str, text.formula->str);
    g_autoptr(Result) theirs = result_new();
    search_solve(&problem, &theirs);
    if (theirs->verdict == VERDICT_UNKNOWN || theirs->lower_bound != ABSENT) return;
    const Time expected = theirs->verdict == VERDICT_HOLDS ? theirs->done : NEVER;
    if (finish != expected)
        fail_msg("seed %u: %d, but search says %d.\n%s%s", seed, finish, expected, text.model->str,
                 text.formula->str);
    tally->compared++;
    tally->refuting += trial.has_refuted || trial.group->refuting_work > MOST_EFFORT * MICROSECOND;
    tally->relaxed += trial.group->refuted_from > 0;
}

static void agrees_with_search(void **state) {
    Tally *tally = *state;
    for (guint32 seed = tally->first; seed < tally->first + tally->count; seed++) check_seed(seed, tally);
    print_message("%zu compared, %zu with a refutation, %zu by a relaxed pass\n", tally->compared,
                  tally->refuting, tally->relaxed);
    assert_true(tally->compared > tally->count / 2);
    assert_true(tally->relaxed > tally->count / 32);
}

int main(int argc, char **argv) {
    Tally tally = {.first = argc > 2 ? atoi(argv[1]) : 0, .count = argc > 2 ? atoi(argv[2]) : 300};
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(agrees_with_search, &tally)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
