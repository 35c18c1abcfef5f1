/* In the normal form, a path can show exactly the temporal subformulas that are true. The path shows one,
 * and goes on from its end with the next inside it, until none is left or a loop closes it. */
#include "engine/ctl/evidence.h"

#include "model/distance.h"
#include "model/follower.h"

typedef struct Path {
    const Labelling *labelling;
    const Machine *machine;
    GArray *steps;
    State end; /* where the steps lead */
    Time loop;
    Step *moves; /* room for those of one state */
} Path;

static bool holds(const Labelling *labelling, const Temporal *formula, State state) {
    return state_set_has(labelling->sets->pdata[formula->id], state);
}

/* A true temporal subformula on which the formula's value in this state rests, or NULL. */
static const Temporal *claim_in(const Labelling *labelling, const Temporal *formula, State state) {
    const bool value = holds(labelling, formula, state);
    if (formula->paths != PATHS_NONE) return value ? formula : NULL;
    const bool all_count = formula->op != TEMPORAL_AND && formula->op != TEMPORAL_OR;
    const Temporal *operands[] = {formula->left, formula->right}, *claim = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(operands) && operands[i] && !claim; i++)
        if (all_count || holds(labelling, operands[i], state) == value)
            claim = claim_in(labelling, operands[i], state);
    return claim;
}

static void take(Path *path, Step step) {
    g_array_append_val(path->steps, step);
    path->end = step.to;
}

/* Takes the move that ends nearest; of several, the first. */
static void step_closer(Path *path, const int32_t *distances) {
    const size_t count = machine_moves(path->machine, path->end, path->moves);
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (distances[path->moves[i].to] < distances[path->moves[best].to]) best = i;
    take(path, path->moves[best]);
}

static void walk_down(Path *path, const int32_t *distances) {
    while (distances[path->end]) step_closer(path, distances);
}

/* Through the states that satisfy the claim. */
static int32_t *distances_within(const Path *path, const Temporal *claim, const State *targets,
                                 size_t count) {
    const Labelling *labelling = path->labelling;
    g_autofree uint8_t *allowed = g_malloc0(path->machine->state_count);
    for (size_t i = 0; i < labelling->state_count; i++)
        allowed[labelling->states[i]] = holds(labelling, claim, labelling->states[i]);
    return distances_to(path->machine, targets, count, allowed);
}

static void show_next(Path *path, const Temporal *claim) {
    machine_moves(path->machine, path->end, path->moves);
    const Step *move = path->moves;
    while (!holds(path->labelling, claim->left, move->to)) move++;
    take(path, *move);
}

static void show_until(Path *path, const Temporal *claim) {
    const Labelling *labelling = path->labelling;
    if (holds(labelling, claim->right, path->end)) return;
    g_autofree State *goals = g_new(State, labelling->state_count);
    size_t count = 0;
    for (size_t i = 0; i < labelling->state_count; i++)
        if (holds(labelling, claim->right, labelling->states[i])) goals[count++] = labelling->states[i];
    g_autofree int32_t *distances = distances_within(path, claim, goals, count);
    walk_down(path, distances);
}

/* Wanders among the claim's states until it can return to one that it has seen, which it gives. */
static State find_cycle(const Path *path, const Temporal *claim) {
    const Edges *edges = &path->labelling->successors;
    g_autofree StateWord *seen = state_set_new(edges->state_count);
    for (State state = path->end, onward = state;; state = onward) {
        state_set_put(seen, state, true);
        for (uint32_t k = edges->first[state + 1]; k-- > edges->first[state];) {
            if (state_set_has(seen, edges->neighbours[k])) return edges->neighbours[k];
            if (holds(path->labelling, claim, edges->neighbours[k])) onward = edges->neighbours[k];
        }
    }
}

/* Waits if the state lets it. Returns whether it did. */
static bool take_any_step(Path *path, bool must_wait) {
    steps_keep_waiting(path->moves, machine_moves(path->machine, path->end, path->moves),
                       symbol_intern("stay"));
    const bool waits = path->moves[0].to == path->end;
    if (waits || !must_wait) take(path, path->moves[0]);
    return waits;
}

static void show_always(Path *path, const Temporal *claim) {
    const State knot = find_cycle(path, claim);
    g_autofree int32_t *distances = distances_within(path, claim, &knot, 1);
    walk_down(path, distances);
    path->loop = (Time)path->steps->len;
    if (take_any_step(path, true)) return;
    step_closer(path, distances);
    walk_down(path, distances);
}

static void show(Path *path, const Temporal *claim) {
    while (claim && claim->op != TEMPORAL_ALWAYS && !budget_stopped(path->labelling->budget)) {
        (claim->op == TEMPORAL_NEXT ? show_next : show_until)(path, claim);
        claim = claim_in(path->labelling, claim->op == TEMPORAL_NEXT ? claim->left : claim->right, path->end);
    }
    if (claim && claim->op == TEMPORAL_ALWAYS)
        show_always(path, claim);
    else
        take_any_step(path, false);
}

void ctl_add_evidence(const Problem *problem, const Labelling *labelling, const Temporal *formula,
                      Result *result) {
    const Machine *machine = labelling->machine;
    State start;
    const bool fails = labelling_find_failing(labelling, labelling->sets->pdata[formula->id], &start);
    const Temporal *claim = fails ? claim_in(labelling, formula, start) : NULL;
    for (size_t i = 0; !fails && !claim && i < machine->initial_count; i++)
        claim = claim_in(labelling, formula, start = machine->initial[i]);
    if (!fails && !claim) return;

    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    Path path = {labelling, machine, steps, start, ABSENT, moves};
    show(&path, claim);
    if (budget_stopped(labelling->budget)) return;
    Trace *trace =
        result_add_trace(result, problem, 0, fails ? ROLE_COUNTEREXAMPLE : ROLE_WITNESS, steps->len);
    for (size_t i = 0; i < steps->len; i++) trace->steps[i] = g_array_index(steps, Step, i);
    trace->loop = path.loop;
}
