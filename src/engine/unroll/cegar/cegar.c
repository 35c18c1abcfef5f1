#include "engine/unroll/cegar/cegar.h"

#include "engine/unroll/cegar/refine_skolem.h"
#include "engine/unroll/cegar/refine_subset.h"
#include "engine/unroll/circuit/cnf.h"
#include "engine/unroll/encode/offset_lemmas.h"

/* A position that a candidate must win: the opponent moves next, at `next`. */
typedef struct Subgame {
    const TraceBinding *bindings;
    size_t next;
} Subgame;

typedef struct Abstraction {
    const FiniteComposition *composition;
    Solvers *solvers;
    const BoundedQuery *query;
    BodyGoal goal;
    Aig *aig;
    const RunMdd **mdds; /* by frame, for the player's own */
    VECTOR(Subgame) subgames;
} Abstraction;

typedef struct PinnedSteps {
    const EdgeId *run;
    Time count;
} PinnedSteps;

/* Whoever reads a trace sees states and actions, but not where the last one leads. */
static bool begins_alike(const void *context, const FactoredGraph *graph, EdgeId edge, Time step) {
    const PinnedSteps *pinned = context;
    if (step >= pinned->count) return true;
    const Step own = edge_step(graph, edge), shown = edge_step(graph, pinned->run[step]);
    return own.state == shown.state && own.action == shown.action;
}

/* False if that shows the goal to be out of reach. */
static bool build_mdds(Abstraction *game, size_t first, const TraceBinding *bindings) {
    const BoundedQuery *query = game->query;
    MddPruner *pruner = pruner_new(game->aig->arena, game->composition, game->goal, bindings);
    if (!pruner) return false;
    for (Frame frame = first; frame < query->spec->binder_count; frame++) {
        if (query_quantifier(query, frame) != query_quantifier(query, first)) continue;
        const TraceBinding *shown = query->pinned.runs;
        PinnedSteps pinned = {0};
        if (query_pins(query, frame)) pinned = (PinnedSteps){shown[frame].run, query->pinned_steps};
        game->mdds[frame] = pruned_mdd(pruner, frame, (EdgeFilter){begins_alike, &pinned}, game->aig->arena);
        if (!game->mdds[frame]) return false;
    }
    return true;
}

/* Requires that the player can meet the goal from a position in which it moves next, at `first`, or nobody
 * does. The bindings from `fresh` on are new to the abstraction. */
static AtomEncoder *add_subgame(Abstraction *game, TraceBinding *bindings, size_t fresh, size_t first) {
    const size_t next = query_block_end(game->query, first);
    for (size_t i = first; i < next; i++) {
        if (i < game->query->spec->binder_count)
            bindings[i].copy = copy_encode(game->aig, game->mdds[i]);
        else
            bindings[i].pauses = query_encode_timing(game->query, game->aig);
    }
    AtomEncoder *atoms = atoms_new(game->composition, game->aig, bindings);
    CLAUSE(game->aig, goal_encode(game->composition, game->aig, game->goal, atoms_read, atoms));
    offset_lemmas_add(atoms, fresh);
    if (next < query_quantifier_count(game->query) || !game->subgames.count)
        *VECTOR_PUSH(&game->subgames) = (Subgame){bindings, next};
    return atoms;
}

/* Binds the quantifiers from `first` to `end` to the countermove in `played`, as Skolem functions where it
 * can. False if the player then misses the goal for certain. */
static bool bind_countermove(Abstraction *game, TraceBinding *bindings, const TraceBinding *played,
                             size_t first, size_t end) {
    const FiniteComposition *composition = game->composition;
    bool has_function = false;
    for (size_t i = first; i < end; i++) {
        const SkolemFunction *skolem = NULL;
        if (i < composition->spec->binder_count && composition->work->tuning->unroll_skolem_refinement)
            skolem = skolem_find(composition, game->goal.horizon.last_read, bindings, played, i);
        bindings[i] = skolem ? (TraceBinding){.skolem = skolem} : played[i];
        has_function |= skolem != NULL;
    }
    if (!has_function) return true;
    g_autoptr(Arena) scratch = arena_new();
    MddPruner *pruner = pruner_new(scratch, composition, game->goal, bindings);
    if (!pruner) return false;
    for (size_t i = first; i < end; i++) {
        if (!bindings[i].skolem) continue;
        bindings[i].copy = skolem_encode(pruner, bindings, i);
        if (!bindings[i].copy) return false;
    }
    return true;
}

/* `played` has a candidate for the subgame, and the countermove that beat it. */
static void refine(Abstraction *game, Subgame subgame, const TraceBinding *played) {
    const Work *work = game->aig->work;
    const size_t end = query_block_end(game->query, subgame.next);
    TraceBinding *bindings = bindings_copy(game->composition, subgame.bindings, game->aig->arena);
    if (!bind_countermove(game, bindings, played, subgame.next, end)) {
        CLAUSE(game->aig, LIT_FALSE);
        return;
    }
    AtomEncoder *atoms = add_subgame(game, bindings, subgame.next, end);
    if (end == query_quantifier_count(game->query) && work->tuning->unroll_subset_refinement &&
        !work_exhausted(work))
        refine_by_subsets(atoms, game->goal, played, subgame.next);
}

static TraceBinding *decode_candidate(const Abstraction *game, Subgame subgame, const bool *values) {
    Arena *arena = game->composition->arena;
    TraceBinding *known = bindings_copy(game->composition, subgame.bindings, game->aig->arena);
    for (size_t i = 0; i < subgame.next; i++) {
        if (known[i].copy) known[i] = (TraceBinding){.run = copy_decode(known[i].copy, values, arena)};
        if (known[i].pauses) known[i].pauses = pauses_decode(known[i].pauses, values, arena);
    }
    return known;
}

/* Whether the player wins a known position. If not, `played` gains the countermove. */
static Outcome verify_candidate(const Abstraction *game, TraceBinding *played, size_t next) {
    if (next == query_quantifier_count(game->query)) return OUTCOME_FOUND;
    const Outcome opponent = cegar_solve(game->composition, game->solvers, game->query, next, played);
    if (opponent == OUTCOME_UNDECIDED) return opponent;
    return opponent == OUTCOME_FOUND ? OUTCOME_NONE_EXISTS : OUTCOME_FOUND;
}

/* A candidate that costs nothing, and often serves once the MDDs are pruned. NULL if it misses the goal. */
static TraceBinding *idle_candidate(const Abstraction *game, const TraceBinding *bindings, size_t first) {
    const FiniteComposition *composition = game->composition;
    if (!composition->work->tuning->unroll_idle_candidate) return NULL;
    TraceBinding *idle = bindings_copy(composition, bindings, game->aig->arena);
    for (size_t i = first, end = query_block_end(game->query, first); i < end; i++) {
        if (i < composition->spec->binder_count)
            idle[i].run = run_mdd_idle_run(game->mdds[i], composition->arena);
        else if (query_pins(game->query, i))
            return NULL;
        else
            idle[i].pauses = &NO_PAUSES;
    }
    const Lit done = partially_evaluate(composition, idle, composition->spec->body, game->goal.horizon).done;
    return lit_is(done, game->goal.done) == LIT_FALSE ? NULL : idle;
}

/* Tries the newest subgames first: a countermove in an older one is new only if the younger ones are won. */
static Outcome refinement_loop(Abstraction *game, TraceBinding **played) {
    AigSolver *cnf = cnf_new(game->solvers, game->aig);
    while (true) {
        if (game->query->without_z3 && !game->aig->contradictory) return OUTCOME_UNDECIDED;
        g_autofree bool *values = NULL;
        Outcome outcome = cnf_solve(cnf, &values);
        if (outcome != OUTCOME_FOUND) return outcome;
        for (size_t i = game->subgames.count; i-- && outcome == OUTCOME_FOUND;) {
            const Subgame subgame = game->subgames.items[i];
            *played = decode_candidate(game, subgame, values);
            outcome = verify_candidate(game, *played, subgame.next);
            if (outcome == OUTCOME_NONE_EXISTS) refine(game, subgame, *played);
        }
        if (outcome != OUTCOME_NONE_EXISTS) return outcome;
    }
}

static Outcome find_move(Abstraction *game, size_t first, const TraceBinding *bindings,
                         TraceBinding **played) {
    if (!build_mdds(game, first, bindings)) return OUTCOME_NONE_EXISTS;
    const CostLimit *limit = first == 0 ? game->query->limit : NULL;
    *played = limit ? NULL : idle_candidate(game, bindings, first);
    if (*played) {
        const Outcome outcome = verify_candidate(game, *played, query_block_end(game->query, first));
        if (outcome != OUTCOME_NONE_EXISTS) return outcome;
    } else if (game->query->without_z3) {
        return OUTCOME_UNDECIDED;
    }
    AtomEncoder *atoms =
        add_subgame(game, bindings_copy(game->composition, bindings, game->aig->arena), first, first);
    if (limit && !work_exhausted(game->aig->work))
        CLAUSE(game->aig, cost_limit_encode(atoms, limit, game->goal.horizon.last_read));
    if (*played) refine(game, game->subgames.items[0], *played);
    return refinement_loop(game, played);
}

Outcome cegar_solve(const FiniteComposition *composition, Solvers *solvers, const BoundedQuery *query,
                    size_t first, TraceBinding *bindings) {
    if (work_exhausted(composition->work)) return OUTCOME_UNDECIDED;
    g_autoptr(Aig) aig = aig_new(composition->work);
    Abstraction game = {.composition = composition,
                        .solvers = solvers,
                        .query = query,
                        .goal = {query->horizon, query_quantifier(query, first) == EXISTS},
                        .aig = aig,
                        .mdds = ARENA_NEW(aig->arena, const RunMdd *, query->spec->binder_count)};
    TraceBinding *played = NULL;
    const Outcome outcome = find_move(&game, first, bindings, &played);
    vector_clear(&game.subgames);
    if (work_exhausted(composition->work)) return OUTCOME_UNDECIDED;
    if (outcome == OUTCOME_FOUND)
        memcpy(bindings + first, played + first, (query_block_end(query, first) - first) * sizeof *played);
    return outcome;
}
