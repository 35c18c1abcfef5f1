/* The engines prove, bmc, kind and pdr, for a file's own claims and for `always`. */
#include "engine/invariant/cartesian.h"
#include "engine/invariant/evidence.h"
#include "engine/invariant/invariant.h"
#include "engine/invariant/provers.h"
#include "engine/invariant/reachability.h"
#include "engine/invariant/self_composition.h"

enum { DOUBLING_PERCENT = 100, ENCODED_STATE_NANOSECONDS = 500 };

static Rounds prover_rounds(const Work *work) {
    return (Rounds){work->tuning->provers_first_turn, DOUBLING_PERCENT};
}

/* The claims about one system under the same assumptions. */
typedef struct ClaimGroup {
    Safety *safety;
    GPtrArray *results;
} ClaimGroup;

static ClaimGroup group_claims(Arena *arena, const Problem *problem, const System *system,
                               Result *const *results) {
    ClaimGroup group = {.results = arena_pointers(arena)};
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    for (size_t i = 0; i < problem->model->claim_count; i++) {
        if (model_claim(problem->model, i)->system != system) continue;
        g_ptr_array_add(conditions, (void *)model_claim(problem->model, i)->goal);
        g_ptr_array_add(group.results, results[i]);
    }
    group.safety = safety_new(arena, problem, system, conditions);
    return group;
}

static void report_claim(const Problem *problem, const Safety *safety, const SafetyGoal *goal,
                         Result *result) {
    Role role;
    const GPtrArray *run = evidence_report(safety, goal, result, &role);
    if (!run) return;
    const size_t width = safety->system.variable_count;
    Trace *trace = result_add_trace(result, problem, 0, role, width ? run->len / width : 1);
    run_tabulate(result, trace, &safety->system, (char *const *)run->pdata, width);
}

/* The groups take turns, so that a hard one does not keep the others waiting. */
static void solve_claims(const Problem *problem, ProofMethod method, Work *work, Result *const *results) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) systems = g_hash_table_new(NULL, NULL);
    ClaimGroup *groups = ARENA_NEW(arena, ClaimGroup, problem->model->claim_count);
    Contender *contenders = ARENA_NEW(arena, Contender, problem->model->claim_count);
    size_t count = 0;
    for (size_t i = 0; i < problem->model->claim_count && !budget_stopped(problem->budget); i++) {
        const System *system = model_claim(problem->model, i)->system;
        if (!g_hash_table_add(systems, (void *)system)) continue;
        groups[count] = group_claims(arena, problem, system, results);
        contenders[count] = provers_contender(groups[count].safety, method, work);
        count++;
    }
    portfolio_run(work, contenders, count, prover_rounds(work));
    for (const ClaimGroup *group = groups; group < groups + count; group++)
        for (size_t i = 0; i < group->safety->count; i++)
            report_claim(problem, group->safety, &group->safety->goals[i], group->results->pdata[i]);
}

/* The provers on the self-composition, which is only built at their first turn. */
typedef struct SymbolicAlways {
    Arena *arena;
    const Problem *problem;
    ProofMethod method;
    Work *work;
    Deadlocks deadlocks;
    SelfComposition composition;
    Contender provers;
} SymbolicAlways;

static TurnEnd symbolic_take_turn(void *context, Nanoseconds allowance) {
    SymbolicAlways *symbolic = context;
    if (!symbolic->composition.safety) {
        symbolic->composition = self_composition_new(symbolic->arena, symbolic->problem, symbolic->deadlocks);
        symbolic->provers = provers_contender(symbolic->composition.safety, symbolic->method, symbolic->work);
    }
    const TurnEnd end = symbolic->provers.take_turn(symbolic->provers.context, allowance);
    return goal_is_open(symbolic->composition.safety->goals) ? end : TURN_SETTLED;
}

static bool is_proved(const SymbolicAlways *symbolic) {
    return symbolic->composition.safety && symbolic->composition.safety->goals->verdict == VERDICT_HOLDS;
}

/* A large model takes longer to encode for Z3 than to walk once, so the provers join late. */
static void run_beside_explicit_searches(SymbolicAlways *symbolic, Contender provers, Result *result) {
    const Tuning *tuning = symbolic->work->tuning;
    const JointSearch *searches[] = {&REACHABILITY, &CARTESIAN_INVARIANT, &CARTESIAN_LAYERS};
    const uint64_t shares[] = {tuning->reachability_share, tuning->cartesian_invariant_share,
                               tuning->cartesian_layers_share};
    Contender all[G_N_ELEMENTS(searches) + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        all[i] =
            joint_search_contender(symbolic->arena, searches[i], symbolic->problem, symbolic->work, result);
        all[i].share = shares[i];
    }
    const Nanoseconds encoding = symbolic->problem->machines[0]->state_count * ENCODED_STATE_NANOSECONDS;
    provers.joins_from = MAX(tuning->always_provers_join_from, encoding);
    all[G_N_ELEMENTS(searches)] = provers;
    portfolio_run(symbolic->work, all, G_N_ELEMENTS(all),
                  (Rounds){tuning->always_first_round, DOUBLING_PERCENT});
}

static void solve_always(const Problem *problem, ProofMethod method, Work *work, Deadlocks deadlocks,
                         Result *result) {
    g_autoptr(Arena) arena = arena_new();
    SymbolicAlways symbolic = {
        .arena = arena, .problem = problem, .method = method, .work = work, .deadlocks = deadlocks};
    Contender provers = {
        .take_turn = symbolic_take_turn, .context = &symbolic, .share = 1, .needs_limit = true};
    if (problem->machines && method == PROVE_BY_ALL)
        run_beside_explicit_searches(&symbolic, provers, result);
    else
        portfolio_run(work, &provers, 1, prover_rounds(work));
    const Safety *safety = symbolic.composition.safety;
    if (deadlocks == DEADLOCKS_NOWHERE && is_proved(&symbolic) && !symbolic.composition.is_exact) {
        solve_always(problem, method, work, DEADLOCKS_ANYWHERE, result);
    } else if (deadlocks == DEADLOCKS_ANYWHERE && !is_proved(&symbolic)) {
        result->reason =
            "it holds while every trace has a successor, but Z3 cannot tell which states have none";
    } else if (safety && result->verdict == VERDICT_UNKNOWN) {
        Role role;
        const GPtrArray *run = evidence_report(safety, safety->goals, result, &role);
        if (run) self_composition_add_traces(safety, problem, run, role, result);
    }
}

static void solve(const Problem *problem, ProofMethod method, Result *const *results) {
    if (gives_up_listing_states(problem, results[0])) return;
    Work work = work_of(problem);
    if (problem->question == QUESTION_CLAIMS)
        solve_claims(problem, method, &work, results);
    else
        solve_always(problem, method, &work, DEADLOCKS_NOWHERE, results[0]);
    for (size_t i = 0; i < problem_property_count(problem); i++) results[i]->effort += work_effort(&work);
}

const char *prove_refuses(const Problem *problem) {
    if (problem->question == QUESTION_ALWAYS && problem->spec->knowledge_count) return REFUSES_KNOWLEDGE;
    return problem->question == QUESTION_CLAIMS || problem->question == QUESTION_ALWAYS
               ? NULL
               : "takes only `always` and the invariants of a symbolic system";
}

void prove_solve(const Problem *problem, Result *const *results) { solve(problem, PROVE_BY_ALL, results); }
void bmc_solve(const Problem *problem, Result *const *results) { solve(problem, PROVE_BY_BMC, results); }
void kind_solve(const Problem *problem, Result *const *results) {
    solve(problem, PROVE_BY_INDUCTION, results);
}
void pdr_solve(const Problem *problem, Result *const *results) { solve(problem, PROVE_BY_PDR, results); }
