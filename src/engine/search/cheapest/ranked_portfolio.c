#include "engine/search/cheapest/ranked_portfolio.h"

#include "engine/core/portfolio.h"
#include "engine/search/anytime.h"
#include "engine/search/cheapest/leader_first.h"
#include "engine/search/sweep.h"
#include "problem/incumbent.h"
#include <inttypes.h>

enum { MOST_CONTENDERS = 6 };

typedef struct RankedPortfolio {
    Arena *arena;
    const Query *query;
    Tallies *tallies;
    CostHeuristic *heuristic;
    Contender contenders[MOST_CONTENDERS];
    size_t count;
    Result *best; /* or NULL */
    Time soonest; /* no plan is done before */
    /* For the search for any plan, which starts afresh: */
    Nanoseconds saved, last_allowance;
} RankedPortfolio;

typedef struct RankedAttempt {
    RankedPortfolio *portfolio;
    Query query;
    uint64_t greed;
    CheapestFirst *search;     /* from its first turn */
    LeaderFirst *leader_first; /* or this in its place */
} RankedAttempt;

static bool is_only_the_deadline(const Objective *objective) {
    return objective->term_count == 1 && objective->terms[0].kind == TERM_DONE;
}

/* The solver has a plan with that score. */
static void keep_plan(RankedPortfolio *portfolio, const Score *score) {
    Solver *solver = portfolio->query->solver;
    const size_t count = portfolio->tallies->objective_count;
    Result *plan = result_new();
    plan->verdict = VERDICT_HOLDS;
    plan->done = (Time)score->of[count];
    plan->cost_count = count;
    memcpy(plan->costs, score->of, count * sizeof(Cost));
    plan->is_also_earliest = plan->done == portfolio->soonest;
    solver_show_runs(solver, plan, ROLE_WITNESS, (size_t)plan->done + 1);
    result_free(portfolio->best);
    portfolio->best = plan;
    incumbent_offer(solver->problem, plan);
}

/* No plan is better than the best, if there is one. */
static TurnEnd conclude(RankedPortfolio *portfolio) {
    Solver *solver = portfolio->query->solver;
    const Problem *problem = solver->problem;
    Result *answer = g_steal_pointer(&portfolio->best);
    if (!answer) {
        answer = result_new();
        answer->verdict = VERDICT_VIOLATED;
    }
    answer->is_also_earliest |= answer->verdict == VERDICT_HOLDS &&
                                incumbent_ceiling(problem) == NO_COST_LIMIT &&
                                is_only_the_deadline(&problem->spec->objectives[0]);
    if (problem->ranking == RANKING_PARETO && answer->verdict == VERDICT_HOLDS) {
        incumbent_add_to_front(problem, answer);
        result_free(answer);
        return TURN_PAUSED;
    }
    anytime_settle(solver, answer);
    return TURN_SETTLED;
}

static void note_bound(const RankedPortfolio *portfolio, const Score *bound) {
    const Problem *problem = portfolio->query->solver->problem;
    incumbent_raise_score(problem, bound);
    if (incumbent_ceiling(problem) == NO_COST_LIMIT)
        budget_note(problem->budget, "no plan has a first objective below %" PRId64, bound->of[0]);
}

static Outcome search_on(RankedAttempt *attempt, Quota quota, Wanted wanted, Score *score) {
    RankedPortfolio *portfolio = attempt->portfolio;
    if (attempt->leader_first) return leader_first_run(attempt->leader_first, quota, wanted, score);
    if (!attempt->search)
        attempt->search = cheapest_first_new(portfolio->arena, &attempt->query, portfolio->tallies,
                                             portfolio->heuristic, attempt->greed);
    const Outcome outcome = cheapest_first_run(attempt->search, quota, wanted, score);
    portfolio->soonest = MAX(portfolio->soonest, cheapest_first_soonest(attempt->search));
    return outcome;
}

static TurnEnd run(RankedAttempt *attempt, Quota quota) {
    RankedPortfolio *portfolio = attempt->portfolio;
    Solver *solver = portfolio->query->solver;
    const Score best = portfolio->best ? result_score(portfolio->best) : (Score){0};
    const bool is_bounded = portfolio->best && !attempt->greed;
    Score score;
    const Outcome outcome = search_on(
        attempt, quota, (Wanted){is_bounded ? &best : NULL, incumbent_ceiling(solver->problem)}, &score);
    if (solver_stopped(solver)) return TURN_PAUSED;
    if (outcome == OUTCOME_FOUND && (!portfolio->best || score_compare(&score, &best) < 0))
        keep_plan(portfolio, &score);
    if (attempt->greed) return outcome == OUTCOME_UNDECIDED ? TURN_PAUSED : TURN_RETIRED;
    if (outcome != OUTCOME_UNDECIDED) return conclude(portfolio);
    note_bound(portfolio, &score);
    return attempt->leader_first && leader_first_is_stuck(attempt->leader_first) ? TURN_RETIRED : TURN_PAUSED;
}

static TurnEnd take_turn(void *context, Nanoseconds allowance) {
    RankedAttempt *attempt = context;
    return run(attempt, (Quota){SIZE_MAX, work_mark(&attempt->query.solver->work, allowance)});
}

typedef struct Replay {
    const Tallies *tallies;
    JointMove *move;
    const Block *block;
    State *states;
    Cost *tally;
    Time step, done;
} Replay;

/* A MoveVisitor. */
static bool count_step(void *context) {
    Replay *replay = context;
    if (replay->step >= 0)
        tally_step(replay->tallies, replay->tally, replay->move, replay->step == replay->done);
    joint_move_copy_states(replay->move, replay->block, ~(FrameSet)0, replay->states);
    return true;
}

/* Of the solver's runs, if they end at that step. */
static Score score_of_runs(const RankedPortfolio *portfolio, Time done) {
    const Tallies *tallies = portfolio->tallies;
    const Block *block = &portfolio->query->blocks[0];
    g_autoptr(Arena) arena = arena_new();
    Replay replay = {tallies,
                     joint_move_new(arena, portfolio->query),
                     block,
                     ARENA_NEW(arena, State, block->count),
                     ARENA_NEW(arena, Cost, tallies->width),
                     -1,
                     done};
    tally_start(tallies, replay.tally);
    for (; replay.step <= done; replay.step++)
        joint_move_follow_runs(replay.move, block, replay.step < 0 ? NULL : replay.states, replay.step,
                               count_step, &replay);
    Score score = {0};
    memcpy(score.of, replay.tally, tallies->objective_count * sizeof(Cost));
    score.of[tallies->objective_count] = done;
    return score;
}

/* It is much the quickest to show that there is none. */
static TurnEnd seek_any_plan(void *context, Nanoseconds allowance) {
    RankedPortfolio *portfolio = context;
    const Query *query = portfolio->query;
    Solver *solver = query->solver;
    if (portfolio->best || incumbent_ceiling(solver->problem) != NO_COST_LIMIT) return TURN_RETIRED;
    portfolio->saved += allowance;
    if (portfolio->saved < solver_tuning(solver)->any_plan_growth * portfolio->last_allowance)
        return TURN_PAUSED;
    portfolio->last_allowance = portfolio->saved;
    portfolio->saved = 0;
    Problem problem = *solver->problem;
    problem.earliest = false;
    g_autoptr(Result) found =
        work_ask(&solver->work, solver->anytime.solve, &problem, portfolio->last_allowance);
    if (found->verdict == VERDICT_UNKNOWN || solver_stopped(solver)) return TURN_PAUSED;
    if (found->verdict == VERDICT_VIOLATED) return conclude(portfolio);
    for (const Frame *frame = query->blocks[0].frames;
         frame < query->blocks[0].frames + query->blocks[0].count; frame++) {
        GArray *run = g_array_set_size(solver->runs[*frame], 0);
        if (*frame < found->traces->len)
            g_array_append_vals(run, result_trace(found, *frame)->steps, found->done + 1);
        solver_fit_run(solver, *frame, (size_t)found->done + 1);
    }
    const Score score = score_of_runs(portfolio, found->done);
    keep_plan(portfolio, &score);
    return TURN_RETIRED;
}

/* False if its head start has settled the question. */
static bool add_attempt(RankedPortfolio *portfolio, RankedAttempt attempt) {
    const Tuning *tuning = solver_tuning(portfolio->query->solver);
    attempt.portfolio = portfolio;
    RankedAttempt *added = arena_copy(portfolio->arena, &attempt, sizeof attempt);
    const TurnEnd end = attempt.greed ? TURN_PAUSED : run(added, query_head_start(&attempt.query));
    if (end == TURN_PAUSED)
        portfolio->contenders[portfolio->count++] =
            (Contender){.take_turn = take_turn,
                        .context = added,
                        .share = attempt.greed ? 1 : tuning->share_of_cheapest_first,
                        .joins_from = attempt.greed ? tuning->first_plans_join_from : 0,
                        .needs_limit = true};
    return end != TURN_SETTLED;
}

static bool add_contenders(RankedPortfolio *portfolio) {
    const Query *query = portfolio->query;
    const Tuning *tuning = solver_tuning(query->solver);
    Query sweep;
    const bool sweeps = query_as_sweep(portfolio->arena, query, portfolio->tallies->frames, &sweep);
    if (sweeps && !add_attempt(portfolio, (RankedAttempt){.query = sweep})) return false;
    LeaderFirst *leader_first =
        leader_first_new(portfolio->arena, query, portfolio->tallies, portfolio->heuristic);
    if (leader_first &&
        !add_attempt(portfolio, (RankedAttempt){.query = *query, .leader_first = leader_first}))
        return false;
    if (!add_attempt(portfolio, (RankedAttempt){.query = *query})) return false;
    if (tuning->search_greedy_plans && portfolio->tallies->ranking == RANKING_LEXICOGRAPHIC)
        add_attempt(portfolio,
                    (RankedAttempt){.query = sweeps ? sweep : *query, .greed = tuning->greed_percent});
    if (tuning->search_any_plan)
        portfolio->contenders[portfolio->count++] = (Contender){.take_turn = seek_any_plan,
                                                                .context = portfolio,
                                                                .share = 1,
                                                                .joins_from = tuning->first_plans_join_from};
    return true;
}

void ranked_query_solve(const Query *query, Tallies *tallies) {
    Solver *solver = query->solver;
    const Tuning *tuning = solver_tuning(solver);
    g_autoptr(Arena) arena = arena_new();
    RankedPortfolio portfolio = {.arena = arena,
                                 .query = query,
                                 .tallies = tallies,
                                 .heuristic = query_cost_heuristic_new(arena, query, tallies->ranking)};
    if (add_contenders(&portfolio))
        portfolio_run(&solver->work, portfolio.contenders, portfolio.count,
                      (Rounds){tuning->search_first_turn, tuning->search_turn_growth_percent});
    result_free(portfolio.best);
}
