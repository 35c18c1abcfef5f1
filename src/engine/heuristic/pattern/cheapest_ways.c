#include "engine/heuristic/pattern/cheapest_ways.h"

enum { NODE_NANOSECONDS = 96, NO_WAY = -1 };

typedef struct KnownTimes {
    PhaseTimes times;
    bool is_known;
} KnownTimes;

struct PatternPhase {
    const PatternDatabase *database;
    Work *work;
    bool is_last;
    PhaseEnd end;
    Time least_after;   /* at any state where it ends */
    KnownTimes **known; /* by stage and vertex */
    VECTOR(PatternNode) stack;

    /* Of the node on top of the stack: */
    PatternNode node;
    PhaseTimes times;
    bool waits, roams; /* for free */
};

static Weight cost_of(const PatternDatabase *database, Weight weight) {
    return weight >> database->weights.time_bits;
}

/* An ArcVisitor. */
static void note_if_free(void *context, Arc arc) {
    PatternPhase *phase = context;
    phase->roams |= cost_of(phase->database, phase->database->weights.of[arc.kind]) == 0;
}

/* The steps until it is done, if the phase ends at that vertex; FOREVER if no cheapest way does that. The
 * way's node has the weight `own`, or any if that is NO_WEIGHT. Its stage is no harder than the sequel, if
 * the phase has ended. */
static Time steps_after(const PatternPhase *phase, Vertex vertex, Weight own) {
    const PatternDatabase *database = phase->database;
    const PatternNode sequel = {phase->end.stage, vertex};
    if (sequel.stage == NO_STAGE ||
        !pattern_space_has(database->space, sequel.stage, step_graph_letter(database->space->graph, vertex)))
        return phase->end.wait;
    const Weight weight = pattern_weight(database, sequel);
    if (weight == NO_WEIGHT) return FOREVER;
    if (own != NO_WEIGHT && (own > weight || cost_of(database, own) < cost_of(database, weight)))
        return FOREVER;
    const PhaseTimes next = pattern_phase_times(phase->end.next, sequel);
    if (next.longest < phase->end.wait) return FOREVER;
    const Time untimed = (Time)MIN(weight & (((Weight)1 << database->weights.time_bits) - 1), FOREVER - 1);
    return MAX(untimed, phase_times_least(next, phase->end.wait));
}

PatternPhase *pattern_phase_new(Arena *arena, const PatternDatabase *to_ends, const PhaseEnd *end,
                                Work *work) {
    PatternPhase *phase = ARENA_NEW(arena, PatternPhase, 1);
    *phase = (PatternPhase){
        .database = to_ends,
        .work = work,
        .is_last = !end,
        .known = (KnownTimes **)pattern_space_tables(arena, to_ends->space, sizeof(KnownTimes), false)};
    arena_adopt(arena, &phase->stack, vector_clear);
    if (!end) return phase;
    phase->end = *end;
    phase->least_after = FOREVER;
    FOR_EACH_BIT(state, end->states) {
        if (machine_has_state(to_ends->space->graph->machine, state))
            phase->least_after =
                MIN(phase->least_after,
                    steps_after(phase, step_graph_vertex(to_ends->space->graph, state), NO_WEIGHT));
    }
    return phase;
}

static void include(PhaseTimes *times, PhaseTimes way) {
    if (way.longest == NO_WAY || way.after >= FOREVER) return;
    *times = (PhaseTimes){MAX(times->longest, MIN(way.longest, FOREVER)), MIN(times->after, way.after),
                          MIN(times->total, way.total)};
}

/* A NodeVisitor. It follows the steps that lead to a lower weight, which make no cycle. Any other is free. */
static void follow_if_cheapest(void *context, PatternNode next, uint32_t kind) {
    PatternPhase *phase = context;
    const PatternDatabase *database = phase->database;
    const Weight step = cost_of(database, database->weights.of[kind]), rest = pattern_weight(database, next);
    const Weight weight = pattern_weight(database, phase->node);
    if (rest == NO_WEIGHT || step + cost_of(database, rest) > cost_of(database, weight)) return;
    const KnownTimes *known = &phase->known[next.stage][next.vertex];
    if (next.vertex == phase->node.vertex && next.stage == phase->node.stage)
        phase->waits = true;
    else if (rest >= weight)
        phase->roams = true;
    else if (!known->is_known)
        *VECTOR_PUSH(&phase->stack) = next;
    else if (known->times.longest != NO_WAY)
        include(&phase->times,
                (PhaseTimes){known->times.longest + 1, known->times.after, known->times.total + 1});
}

/* False if it has put nodes on the stack that must be known first. */
static bool work_out(PatternPhase *phase, PatternNode node) {
    const PatternDatabase *database = phase->database;
    const size_t height = phase->stack.count;
    const bool is_done = node.stage == STAGE_DONE;
    phase->node = node;
    phase->times = (PhaseTimes){NO_WAY, FOREVER, FOREVER};
    phase->waits = phase->roams = false;
    if (is_done) step_graph_each_arc(database->space->graph, node.vertex, FORWARDS, note_if_free, phase);
    pattern_space_each_neighbour(database->space, node, FORWARDS, follow_if_cheapest, phase);
    work_spend(phase->work, NODE_NANOSECONDS);
    if (phase->roams) {
        phase->stack.count = height;
        include(&phase->times, (PhaseTimes){FOREVER, phase->least_after, phase->least_after});
    }
    if (phase->stack.count > height) return false;
    if (phase->is_last && is_done) include(&phase->times, (PhaseTimes){0});
    if (bits_has(phase->end.states, step_graph_state(database->space->graph, node.vertex))) {
        const Time after = steps_after(phase, node.vertex, pattern_weight(database, node));
        include(&phase->times, (PhaseTimes){0, after, after});
    }
    if (phase->waits && phase->times.longest != NO_WAY) phase->times.longest = FOREVER;
    return true;
}

PhaseTimes pattern_phase_times(PatternPhase *phase, PatternNode node) {
    if (phase->database->has_long_ways) return (PhaseTimes){FOREVER, 0, 0};
    if (!phase->known[node.stage][node.vertex].is_known) *VECTOR_PUSH(&phase->stack) = node;
    while (phase->stack.count) {
        const PatternNode top = phase->stack.items[phase->stack.count - 1];
        KnownTimes *known = &phase->known[top.stage][top.vertex];
        if (!known->is_known && !work_out(phase, top)) continue;
        if (!known->is_known) *known = (KnownTimes){phase->times, true};
        phase->stack.count--;
    }
    return phase->known[node.stage][node.vertex].times;
}
