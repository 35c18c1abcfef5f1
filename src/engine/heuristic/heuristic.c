/* Below, an invariant is a state formula that must be true all along, as the right side of an enclosing
 * `while` is. Distances go round what it forbids. */
#include "engine/heuristic/heuristic.h"

#include "engine/heuristic/tsp_bound.h"
#include "engine/progression/node.h"

enum { ESTIMATE_NANOSECONDS = 192 };

struct Heuristic {
    Arena *arena;
    Projection *projection;
    Residuals *store;
    Work *work;
    bool may_pause;
    Interner estimates; /* a residual and an invariant -> const Estimate * */
    GPtrArray *ready;   /* by residual: its estimate, with the maps computed; or NULL */
};

Heuristic *heuristic_new(Arena *arena, Projection *projection, bool may_pause, Work *work) {
    Heuristic *heuristic = ARENA_NEW(arena, Heuristic, 1);
    *heuristic = (Heuristic){.arena = arena,
                             .projection = projection,
                             .store = projection->store,
                             .work = work,
                             .may_pause = may_pause,
                             .ready = arena_pointers(arena)};
    interner_init_in(arena, &heuristic->estimates, sizeof(Estimate *));
    return heuristic;
}

static const Estimate *estimate(Heuristic *heuristic, Residual residual, Residual invariant);

static DistanceMap *map_within(Heuristic *heuristic, Frame frame, StateSet targets, Residual invariant) {
    const StateSet allowed = project_state(heuristic->projection, invariant, frame);
    return distance_map(heuristic->projection->distances, projection_machine(heuristic->projection, frame),
                        TO_THE_SET, targets, allowed);
}

static void add_plain(EstimateDraft *out, Time least) {
    LandmarkDraft draft;
    landmarks_start(&draft, &(LandmarkSet){.least = least});
    estimate_add(out, &draft);
}

static void add_state(Heuristic *heuristic, Residual state, Residual invariant, EstimateDraft *out) {
    if (!projection_is_possible(heuristic->projection, state)) return;
    LandmarkDraft draft = {.least = 0};
    const FrameSet frames = residual_frames(heuristic->store, state);
    FOR_EACH_FRAME(frame, frames) {
        const StateSet targets = project_state(heuristic->projection, state, frame);
        if (targets == SET_EMPTY) return;
        if (targets != SET_ALL)
            landmarks_require(
                &draft, (Landmark){.map = map_within(heuristic, frame, targets, invariant), .frame = frame});
    }
    estimate_add(out, &draft);
}

static void add_all(const Estimate *estimate, Time delay, Time deadline, EstimateDraft *out) {
    for (size_t i = 0; i < estimate->count; i++) {
        LandmarkDraft draft;
        landmarks_start(&draft, &estimate->sets[i]);
        landmarks_delay(&draft, delay);
        landmarks_limit(&draft, deadline);
        estimate_add(out, &draft);
    }
}

/* A landmark of a part that may start up to `wait` steps from now, when its own invariants do not yet apply.
 */
static Landmark postponed(Heuristic *heuristic, Landmark landmark, Time wait, Residual invariant) {
    landmark.map = map_within(heuristic, landmark.frame, landmark.map->ends, invariant);
    landmark.farthest = time_add(landmark.farthest, wait);
    return landmark;
}

static void add_window(Heuristic *heuristic, const ResidualNode *node, Residual invariant,
                       EstimateDraft *out) {
    const Estimate *body = estimate(heuristic, node->parts[0], invariant);
    for (const LandmarkSet *set = body->sets; set < body->sets + body->count; set++) {
        LandmarkDraft draft;
        landmarks_start(&draft, &(LandmarkSet){.least = time_add(node->wait, set->least)});
        for (size_t i = 0; i < set->count; i++)
            landmarks_require(&draft, postponed(heuristic, set->landmarks[i], node->countdown, invariant));
        landmarks_limit(&draft, node->countdown);
        estimate_add(out, &draft);
    }
    add_all(estimate(heuristic, node->parts[1], invariant), 0, node->countdown, out);
}

/* From where a trace is one step after it was in the set. */
static Distance distance_after(const Heuristic *heuristic, DistanceMap *map, StateSet set) {
    DistanceCache *distances = heuristic->projection->distances;
    const Distance moved = distance_map_least_after(distances, map, set);
    return heuristic->may_pause ? MIN(moved, distance_map_least(distances, map, set)) : moved;
}

/* The right side starts where the left one ends. Of a trace that may end anywhere, its landmarks are kept. */
static void add_sequel(Heuristic *heuristic, Residual left, const LandmarkSet *sequel, Residual invariant,
                       EstimateDraft *out) {
    LandmarkDraft kept = {.least = 0};
    Time gap = sequel->least;
    for (const Landmark *landmark = sequel->landmarks; landmark < sequel->landmarks + sequel->count;
         landmark++) {
        const StateSet end = project_end(heuristic->projection, left, landmark->frame);
        if (end == SET_ALL) {
            const Time wait = time_add(residual_latest(heuristic->store, left), 1);
            landmarks_require(&kept, postponed(heuristic, *landmark, wait, invariant));
        } else if (landmark->farthest > 0 && !work_exhausted(heuristic->work)) {
            const Distance nearest = distance_after(heuristic, landmark->map, end);
            if (nearest > landmark->farthest || nearest == FAR) return;
            gap = MAX(gap, time_add(nearest, landmark->extra));
        }
    }
    const Estimate *first = estimate(heuristic, left, invariant);
    for (size_t i = 0; i < first->count; i++) {
        LandmarkDraft draft;
        landmarks_start(&draft, &first->sets[i]);
        landmarks_delay(&draft, time_add(gap, 1));
        for (size_t j = 0; j < kept.count; j++) landmarks_require(&draft, kept.landmarks[j]);
        estimate_add(out, &draft);
    }
}

static void require_also(EstimateDraft *sets, const Estimate *also) {
    EstimateDraft both;
    both.count = 0;
    for (const LandmarkDraft *set = sets->sets; set < sets->sets + sets->count; set++)
        for (const LandmarkSet *other = also->sets; other < also->sets + also->count; other++) {
            LandmarkDraft draft;
            landmarks_start(&draft,
                            &(LandmarkSet){MAX(set->least, other->least), set->count, set->landmarks});
            for (size_t i = 0; i < other->count; i++) landmarks_require(&draft, other->landmarks[i]);
            estimate_add(&both, &draft);
        }
    sets->count = 0;
    for (size_t i = 0; i < both.count; i++) estimate_add(sets, &both.sets[i]);
}

static void add_conjunction(Heuristic *heuristic, const ResidualNode *node, Residual invariant,
                            EstimateDraft *out) {
    Residuals *store = heuristic->store;
    for (size_t i = 0; i < node->count; i++) {
        const ResidualNode *part = residual_node(store, node->parts[i]);
        if (node_holds_throughout(store, part, node))
            invariant = node_pair(store, NODE_AND, invariant, part->parts[0]);
    }
    add_plain(out, 0);
    for (size_t i = 0; i < node->count; i++)
        require_also(out, estimate(heuristic, node->parts[i], invariant));
}

/* A step before which its failure is not waited for. Only whether a NODE_FAILS is done matters, and not when,
 * so this may be later than the failure is seen, as long as the caller keeps it within the horizon. */
static Time earliest_failure(const Residuals *store, Residual residual) {
    const ResidualNode *node = residual_node(store, residual);
    if (node->is_certain) return FOREVER;
    if (node->is_state) return 0;
    const Time first = earliest_failure(store, node->parts[0]);
    Time step = first;
    switch (node->kind) {
    case NODE_AND:
    case NODE_OR:
        for (size_t i = 1; i < node->count; i++) {
            const Time part = earliest_failure(store, node->parts[i]);
            step = node->kind == NODE_AND ? MIN(step, part) : MAX(step, part);
        }
        return step;
    case NODE_HOLD: return first;
    case NODE_WINDOW:
        return node->parts[0] == RESIDUAL_FAILED ? 0
                                                 : node->countdown - residual_earliest(store, node->parts[0]);
    case NODE_CONCAT:
        step = time_add(residual_earliest(store, node->parts[0]), earliest_failure(store, node->parts[1]));
        return MIN(first, step);
    case NODE_BY:
    case NODE_BEFORE: return MIN(first, residual_earliest(store, node->parts[1]));
    default: return 0;
    }
}

static void add_operator(Heuristic *heuristic, const ResidualNode *node, Residual invariant,
                         EstimateDraft *out) {
    Residuals *store = heuristic->store;
    const ResidualNode *last = residual_node(store, node->parts[node->count - 1]);
    const Estimate *part;
    switch (node->kind) {
    case NODE_AND: add_conjunction(heuristic, node, invariant, out); break;
    case NODE_OR:
        for (size_t i = 0; i < node->count; i++)
            add_all(estimate(heuristic, node->parts[i], invariant), 0, FOREVER, out);
        break;
    case NODE_HOLD:
        add_all(estimate(heuristic, node->parts[0], invariant), last->is_state ? node->countdown : 0, FOREVER,
                out);
        for (size_t i = 0; i < out->count; i++) out->sets[i].least = MAX(out->sets[i].least, node->earliest);
        break;
    case NODE_WINDOW: add_window(heuristic, node, invariant, out); break;
    case NODE_CONCAT:
        part = estimate(heuristic, node->parts[1], invariant);
        for (size_t i = 0; i < part->count; i++)
            add_sequel(heuristic, node->parts[0], &part->sets[i], invariant, out);
        break;
    case NODE_WHILE:
        invariant = node_pair(store, NODE_AND, invariant, node->parts[1]);
        add_all(estimate(heuristic, node->parts[0], invariant), 0, FOREVER, out);
        break;
    case NODE_FAILS: add_plain(out, MIN(earliest_failure(store, node->parts[0]), last->latest)); break;
    case NODE_BY:
    case NODE_BEFORE:
        add_all(estimate(heuristic, node->parts[0], invariant), 0, last->is_certain ? last->latest : FOREVER,
                out);
        break;
    default: g_assert_not_reached();
    }
}

static const Estimate *estimate(Heuristic *heuristic, Residual residual, Residual invariant) {
    const Estimate **known;
    if (interner_recall(&heuristic->estimates, WORDS(residual, invariant), &known)) return *known;
    work_spend(heuristic->work, ESTIMATE_NANOSECONDS);
    const ResidualNode *node = residual_node(heuristic->store, residual);
    g_autofree EstimateDraft *alternatives =
        g_new(EstimateDraft, 1); /* too large for a deep recursion's stack */
    alternatives->count = 0;
    if (node->is_state)
        add_state(heuristic, residual, invariant, alternatives);
    else if (node->kind == NODE_CLOCK)
        add_plain(alternatives, node->countdown);
    else
        add_operator(heuristic, node, invariant, alternatives);
    return *known = estimate_finish(alternatives, heuristic->arena);
}

/* Landmarks that are due now are left to the step itself, which needs no distance map. */
static const Estimate *make_ready(Heuristic *heuristic, Residual residual) {
    EstimateDraft alternatives;
    alternatives.count = 0;
    if (!heuristic->work->tuning->search_heuristic) {
        add_plain(&alternatives, 0);
        return estimate_finish(&alternatives, heuristic->arena);
    }
    const Estimate *whole = estimate(heuristic, residual, RESIDUAL_NOW);
    for (const LandmarkSet *set = whole->sets; set < whole->sets + whole->count; set++) {
        LandmarkDraft draft;
        landmarks_start(&draft, &(LandmarkSet){.least = set->least});
        for (const Landmark *landmark = set->landmarks; landmark < set->landmarks + set->count; landmark++) {
            if (landmark->farthest > 0 && !work_exhausted(heuristic->work))
                distance_map_compute(heuristic->projection->distances, landmark->map);
            if (landmark->map->steps) landmarks_require(&draft, *landmark);
        }
        tsp_bound_add(heuristic->projection->distances, &alternatives, &draft,
                      MOST_LANDMARK_SETS / whole->count);
    }
    return estimate_finish(&alternatives, heuristic->arena);
}

const Estimate *heuristic_estimate(Heuristic *heuristic, Residual residual) {
    GPtrArray *ready = heuristic->ready;
    if (residual >= ready->len) g_ptr_array_set_size(ready, (gint)(residual + residual / 2 + 1));
    if (!ready->pdata[residual]) ready->pdata[residual] = (void *)make_ready(heuristic, residual);
    return ready->pdata[residual];
}
