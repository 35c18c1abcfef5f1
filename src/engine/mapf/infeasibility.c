#include "engine/mapf/infeasibility.h"

#include "engine/core/successors.h"
#include "engine/mapf/tasks/projection.h"

enum { MOST_OBLIGATIONS = 4096, LARGEST_DEADLOCK = 12 /* traces */ };

static void list_obligations(const Formula *formula, GPtrArray *obligations) {
    if (formula->op == FORMULA_NOT || formula->op == FORMULA_OR || obligations->len == MOST_OBLIGATIONS)
        return;
    if (formula->op == FORMULA_STATE) g_ptr_array_add(obligations, (void *)formula->state);
    const bool needs_all = formula->op == FORMULA_AND || formula->op == FORMULA_CONCAT;
    for (size_t i = 0; i < (needs_all ? formula->count : MIN(formula->count, 1)); i++)
        list_obligations(formula->args[i], obligations);
}

/* A trace is known here by its array of the places where it may be. */
typedef struct MatchedPlace {
    const GPtrArray *holder, *tried_for, *listed_for;
} MatchedPlace;

/* NULL if they are enough for any team of this size. The array lives as long as `places`. */
static GPtrArray *places_where(Team *team, Frame frame, const Expr *state, Interner *places) {
    const Machine *machine = team->members[frame].machine;
    const StateSet set = state_set_where(team->traces->distances, machine, state);
    const Bits states = state_set_bits(team->traces->distances, set);
    GPtrArray *found = arena_pointers(places->arena);
    FOR_EACH_BIT(member, states) {
        if (!machine_has_state(machine, member)) continue;
        MatchedPlace *place;
        interner_recall(places, WORDS((uint32_t)machine_pos(machine, member)), &place);
        if (place->listed_for == found) continue;
        place->listed_for = found;
        g_ptr_array_add(found, place);
        if (found->len == team->traces->count) return NULL;
    }
    return found;
}

static bool find_augmenting_path(const GPtrArray *trace, const GPtrArray *newcomer) {
    for (size_t i = 0; i < trace->len; i++) {
        MatchedPlace *place = trace->pdata[i];
        if (place->tried_for == newcomer) continue;
        place->tried_for = newcomer;
        if (place->holder && !find_augmenting_path(place->holder, newcomer)) continue;
        place->holder = trace;
        return true;
    }
    return false;
}

/* For each frame, the conjuncts on its state alone, or NULL. */
static const Expr **parts_by_trace(const TeamTraces *traces, const Expr *state) {
    const Expr **parts = g_new0(const Expr *, traces->count);
    g_autoptr(GPtrArray) conjuncts = conjuncts_of(traces, state);
    for (size_t i = 0; i < conjuncts->len; i++) {
        const Expr *conjunct = conjuncts->pdata[i];
        if (conjunct->support->count != 1 || conjunct->support->acting) continue;
        const Expr **part = &parts[conjunct->support->frames[0]];
        *part = *part ? expr_binary(traces->exprs, EXPR_AND, *part, conjunct) : conjunct;
    }
    return parts;
}

static bool lacks_places(Team *team, const Expr *obligation) {
    g_autofree const Expr **parts = parts_by_trace(team->traces, obligation);
    g_autofree Frame *rivals = g_new(Frame, team->traces->count);
    g_auto(Interner) places = interner_new(sizeof(MatchedPlace));
    for (Frame frame = 0, count = 0; frame < team->traces->count; frame++) {
        bool is_rival = parts[frame];
        for (size_t i = 0; is_rival && i < count; i++)
            is_rival = separated_always(team->separations, RESOURCE_VERTEX, frame, rivals[i]);
        const GPtrArray *trace = is_rival ? places_where(team, frame, parts[frame], &places) : NULL;
        if (work_exhausted(team->work)) break;
        if (!trace) continue;
        if (!find_augmenting_path(trace, trace)) return true;
        rivals[count++] = frame;
    }
    return false;
}

bool infeasible_by_matching(Team *team) {
    g_autoptr(GPtrArray) obligations = g_ptr_array_new();
    list_obligations(team->traces->problem->spec->body, obligations);
    for (size_t i = 0; i < obligations->len; i++) {
        const Expr *obligation = obligations->pdata[i];
        if (obligation->support->count > 1 && lacks_places(team, obligation)) return true;
    }
    return false;
}

typedef struct ProductSearch {
    Team *team;
    JointStep *joint;
    size_t size;
    Frame frames[LARGEST_DEADLOCK];
    Footprint footprints[LARGEST_DEADLOCK];
    GPtrArray *unmet; /* obligations */
    Interner reached;
} ProductSearch;

static bool avoids_earlier(void *context, size_t position) {
    ProductSearch *search = context;
    const Frame frame = search->frames[position];
    search->footprints[position] = footprint_of(search->joint->machines[frame], search->joint->steps[frame]);
    for (size_t i = 0; i < position; i++)
        for (ResourceKind kind = 0; kind < RESOURCE_KINDS; kind++)
            if (footprints_collide(kind, &search->footprints[i], &search->footprints[position]) &&
                separated_always(search->team->separations, kind, search->frames[i], frame))
                return false;
    return true;
}

static bool add_states(void *context) {
    ProductSearch *search = context;
    State next[LARGEST_DEADLOCK];
    for (size_t i = 0; i < search->size; i++) next[i] = search->joint->steps[search->frames[i]].to;
    interner_add(&search->reached, next, search->size);
    return true;
}

static bool take_step(void *context) {
    ProductSearch *search = context;
    for (guint i = search->unmet->len; i--;)
        if (joint_step_evaluate(search->joint, search->unmet->pdata[i]))
            g_ptr_array_remove_index_fast(search->unmet, i);
    return search->unmet->len && add_states(search);
}

static const Expr *permanent_invariant(const Team *team, Block block) {
    g_autoptr(GPtrArray) invariants = g_ptr_array_new();
    VECTOR_EACH(const Subtask, subtask, &team->decomposition->subtasks) {
        if (subtask->invariant && period_is_permanent(team->network, subtask->period))
            g_ptr_array_add(invariants, (void *)subtask->invariant);
    }
    const Expr *all = expr_join(team->traces->exprs, EXPR_AND, invariants);
    return state_projected(team->traces, all, block.frames, block.count);
}

static bool is_deadlocked(ProductSearch *search) {
    const Team *team = search->team;
    JointStep *joint = search->joint;
    g_autoptr(Arena) arena = arena_new();
    interner_init_in(arena, &search->reached, 0);
    search->unmet = arena_pointers(arena);
    list_obligations(team->traces->problem->spec->body, search->unmet);
    void **obligations = search->unmet->pdata;
    for (size_t i = 0; i < search->unmet->len; i++)
        obligations[i] = (void *)state_projected(team->traces, obligations[i], search->frames, search->size);
    const Block block = {search->frames, search->size};
    Successors *starts = successors_new(arena, joint, block, NULL, team->work);
    Successors *steps = successors_new(arena, joint, block, permanent_invariant(team, block), team->work);
    const SuccessorVisitor visitor = {.visit = take_step, .context = search, .admits = avoids_earlier};
    bool is_whole = successors_at_start(starts, &(SuccessorVisitor){.visit = add_states, .context = search});
    for (uint32_t id = 0; is_whole && id < search->reached.count; id++)
        is_whole = successors_from(steps, search->reached.sequences[id]->words, &visitor);
    return is_whole && search->unmet->len;
}

bool infeasible_by_deadlock(Team *team, Nanoseconds allowance) {
    g_autofree bool *chosen = g_new0(bool, team->agent_count);
    ProductSearch search = {.team = team, .joint = &team->traces->joint};
    const Nanoseconds limit = work_narrow(team->work, allowance);
    bool is_proved = false;
    while (!is_proved && !work_exhausted(team->work)) {
        const MetaAgent *agent = team_most_conflicting(team, chosen);
        if (!agent || search.size + agent->size > LARGEST_DEADLOCK) break;
        chosen[agent->id] = true;
        for (size_t i = 0; i < agent->size; i++) search.frames[search.size++] = agent->members[i]->frame;
        is_proved = search.size > 1 && is_deadlocked(&search);
    }
    team->work->limit = limit;
    return is_proved;
}
