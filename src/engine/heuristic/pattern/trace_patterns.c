#include "engine/heuristic/pattern/trace_patterns.h"

#include "engine/heuristic/pattern/resource_labels.h"
#include "model/resource.h"

enum { MOST_SPACES = 4, MOST_WEIGHTINGS = 3, SPARE_TIME_BITS = 3 };
#define NO_RESOURCE SIZE_MAX

/* A weighting as digits. */
typedef struct Scale {
    Weighting weighting; /* cut to the objectives that fit */
    unsigned shifts[LIMIT_OBJECTIVES];
    StepWeights weights;
    PatternDatabase *to_ends[MOST_SPACES];
    PatternDatabase *from_starts; /* these two in the first space, with a resource */
    ResourceLabels *labels;
    bool wants_labels;
} Scale;

/* Where an untimed residual leads by a letter. */
typedef struct Location {
    uint32_t space;
    Stage stage; /* NO_STAGE if no space has it */
    bool fails;
} Location;

struct TracePatterns {
    Arena *arena;
    PatternTrace trace;
    Time horizon;
    size_t resource; /* the one that gets labels */
    Interner untimed;
    Untiming untiming;
    StepGraph *graph;
    PatternSpace *spaces[MOST_SPACES];
    size_t space_count, spaces_tried;
    Interner locations; /* an untimed residual and a letter -> Location */
    Scale scales[MOST_WEIGHTINGS];
    size_t scale_count;
};

bool trace_needs_patterns(const Machine *machine) {
    for (size_t i = 0; i < machine_resource_count(machine); i++)
        if (machine_resource(machine, i).level_count > 2) return true;
    return false;
}

static size_t largest_dropped_resource(const Machine *machine) {
    size_t largest = NO_RESOURCE;
    uint32_t levels = 0;
    for (size_t i = 0; i < machine_resource_count(machine); i++) {
        const MachineResource resource = machine_resource(machine, i);
        if (!resource.is_dropped || resource.level_count <= levels) continue;
        largest = i;
        levels = resource.level_count;
    }
    return largest;
}

/* An AtomFilter. */
static bool is_own_atom(const void *context, const Atom *atom) {
    const PatternTrace *trace = context;
    return support_is_only(atom->expr->support, trace->frame) && !atom->acting &&
           machine_abstraction_keeps(trace->machine, atom->expr);
}

static bool add_space(TracePatterns *patterns, Residual root) {
    if (patterns->spaces_tried++ >= MOST_SPACES) return false;
    const Tuning *tuning = patterns->trace.work->tuning;
    const size_t most = MAX(tuning->pattern_nodes_per_state * patterns->graph->machine->state_count,
                            tuning->pattern_nodes_anyway);
    PatternSpace *space = pattern_space_new(patterns->arena, patterns->graph, patterns->trace.store, root,
                                            MIN(most, tuning->most_pattern_nodes));
    if (space) patterns->spaces[patterns->space_count++] = space;
    return space;
}

/* Each step of a hold is a stage, so holds are kept only if they stay within small regions. */
static bool add_first_space(TracePatterns *patterns) {
    if (add_space(patterns, residual_untimed(&patterns->untiming, patterns->trace.body))) return true;
    patterns->untiming.longest_hold = 0;
    interner_remove_all(&patterns->untimed);
    return add_space(patterns, residual_untimed(&patterns->untiming, patterns->trace.body));
}

static StepGraph *graph_of(TracePatterns *patterns, const Machine *machine) {
    const PatternTrace *trace = &patterns->trace;
    GPtrArray *atoms = arena_pointers(patterns->arena);
    for (uint32_t id = 0; id < residuals_atom_count(trace->store); id++) {
        const Atom *atom = residuals_atom(trace->store, id);
        if (residual_may_read(trace->store, trace->body, atom) && is_own_atom(trace, atom))
            g_ptr_array_add(atoms, (void *)atom);
    }
    g_autoptr(GPtrArray) costs = g_ptr_array_new();
    for (size_t i = 0; i < trace->cost_count; i++) g_ptr_array_add(costs, (void *)trace->costs[i].expr);
    return step_graph_new(patterns->arena, machine, atoms, costs, trace->work);
}

TracePatterns *trace_patterns_new(Arena *arena, const PatternTrace *trace) {
    const Tuning *tuning = trace->work->tuning;
    const Machine *machine = machine_or_abstraction(trace->machine);
    if (!tuning->search_pattern_databases || machine->state_count > tuning->most_pattern_nodes) return NULL;
    TracePatterns *patterns = ARENA_NEW(arena, TracePatterns, 1);
    *patterns = (TracePatterns){.arena = arena,
                                .trace = *trace,
                                .horizon = residual_latest(trace->store, trace->body),
                                .resource = largest_dropped_resource(trace->machine),
                                .untiming = {trace->store, is_own_atom, &patterns->trace,
                                             (Time)tuning->longest_pattern_hold, &patterns->untimed}};
    patterns->trace.costs = arena_copy(arena, trace->costs, trace->cost_count * sizeof(OwnCost));
    interner_init_in(arena, &patterns->untimed, sizeof(Residual));
    interner_init_in(arena, &patterns->locations, sizeof(Location));
    patterns->graph = graph_of(patterns, machine);
    return patterns->graph && add_first_space(patterns) ? patterns : NULL;
}

const Untiming *trace_patterns_untiming(const TracePatterns *patterns) { return &patterns->untiming; }

static Cost step_cost(const TracePatterns *patterns, size_t kind, size_t objective) {
    const PatternTrace *trace = &patterns->trace;
    Cost cost = 0;
    for (size_t i = 0; i < trace->cost_count; i++)
        if (trace->costs[i].objective == objective)
            cost += patterns->graph->costs.items[kind * trace->cost_count + i];
    return cost;
}

static ValueRange step_costs(const TracePatterns *patterns, size_t objective) {
    ValueRange range = {NO_VALUE_LIMIT, 0};
    for (size_t kind = 0; kind < patterns->graph->actions.count; kind++) {
        const Cost cost = step_cost(patterns, kind, objective);
        range = (ValueRange){MIN(range.least, cost), MAX(range.most, cost)};
    }
    return range;
}

Cost trace_patterns_least_step(const TracePatterns *patterns, size_t objective) {
    return step_costs(patterns, objective).least;
}

/* A digit holds whatever a plan may come to. An abstract way may come to more and carry, but the least weight
 * is no more than that of any plan all the same. */
static void lay_out_digits(const TracePatterns *patterns, Scale *scale) {
    Weighting *weighting = &scale->weighting;
    const uint64_t steps = (uint64_t)patterns->horizon + 1;
    unsigned widths[LIMIT_OBJECTIVES],
        used = scale->weights.time_bits = g_bit_storage(steps) + SPARE_TIME_BITS;
    size_t count = 0;
    for (; count < weighting->count; count++) {
        const size_t objective = weighting->first + count;
        const uint64_t most =
            (uint64_t)(step_costs(patterns, objective).most + weighting->per_step[objective]);
        widths[count] = most ? g_bit_storage(most) + g_bit_storage(steps) : 0;
        if (used + widths[count] > WEIGHT_BITS) break;
        used += widths[count];
    }
    weighting->count = count;
    for (size_t i = 0; i < count; i++) scale->shifts[i] = used -= widths[i];
}

size_t trace_patterns_add_weighting(TracePatterns *patterns, const Weighting *weighting) {
    g_assert(patterns->scale_count < MOST_WEIGHTINGS);
    Scale *scale = &patterns->scales[patterns->scale_count];
    scale->weighting = *weighting;
    lay_out_digits(patterns, scale);
    Weight *weights = ARENA_NEW(patterns->arena, Weight, patterns->graph->actions.count);
    for (size_t kind = 0; kind < patterns->graph->actions.count; kind++) {
        weights[kind] = 1;
        for (size_t i = 0, objective = weighting->first; i < scale->weighting.count; i++, objective++)
            weights[kind] += (Weight)(step_cost(patterns, kind, objective) + weighting->per_step[objective])
                             << scale->shifts[i];
    }
    scale->weights.of = weights;
    return patterns->scale_count++;
}

static Location locate(TracePatterns *patterns, Residual untimed, uint32_t letter) {
    Location *location;
    if (interner_recall(&patterns->locations, WORDS(untimed, letter), &location)) return *location;
    const Residual left = step_graph_read(patterns->graph, patterns->trace.store, untimed, letter);
    *location = (Location){.stage = NO_STAGE, .fails = left == RESIDUAL_FAILED};
    for (; !location->fails; location->space++) {
        if (location->space == patterns->space_count && !add_space(patterns, untimed)) break;
        location->stage = pattern_space_find(patterns->spaces[location->space], left, letter);
        if (location->stage != NO_STAGE) break;
    }
    return *location;
}

static void start_labels(TracePatterns *patterns, Scale *scale) {
    const PatternTrace *trace = &patterns->trace;
    const PatternSpace *space = patterns->spaces[0];
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(PatternNode));
    for (size_t i = 0; i < trace->machine->initial_count; i++) {
        const State state = machine_abstract_state(trace->machine, trace->machine->initial[i]);
        const Stage stage = pattern_space_next(space, STAGE_ROOT, state);
        if (stage != NO_STAGE) g_array_append_vals(starts, &(PatternNode){stage, state}, 1);
    }
    scale->from_starts = pattern_database_from(patterns->arena, space, scale->weights, starts, trace->work);
    scale->labels = resource_labels_new(patterns->arena, scale->from_starts, trace->machine,
                                        patterns->resource, trace->work);
}

static void read_digits(const Scale *scale, Weight weight, TraceBound *bound) {
    for (size_t i = 0; i < scale->weighting.count; i++) {
        bound->costs[scale->weighting.first + i] = (Cost)(weight >> scale->shifts[i]);
        weight &= ((Weight)1 << scale->shifts[i]) - 1;
    }
    bound->steps = (Time)MIN(weight, FOREVER - 1);
}

static Weight weight_at(TracePatterns *patterns, Scale *scale, uint32_t space, PatternNode node, State state,
                        TraceBound *bound) {
    const PatternTrace *trace = &patterns->trace;
    if (patterns->resource != NO_RESOURCE && space == 0) {
        if (!scale->labels) start_labels(patterns, scale);
        if (pattern_weight(scale->from_starts, node) != NO_WEIGHT) {
            const uint32_t level = resource_level(trace->machine, patterns->resource, state);
            const Weight weight = resource_labels_weight(scale->labels, node, level, &bound->is_provisional);
            scale->wants_labels |= bound->is_provisional;
            return weight;
        }
    }
    PatternDatabase **database = &scale->to_ends[space];
    if (!*database)
        *database =
            pattern_database_to_ends(patterns->arena, patterns->spaces[space], scale->weights, trace->work);
    bound->longest = pattern_longest(*database, node);
    return pattern_weight(*database, node);
}

TraceBound trace_patterns_bound(TracePatterns *patterns, size_t weighting, Residual untimed, State state) {
    Scale *scale = &patterns->scales[weighting];
    TraceBound bound = {.count = scale->weighting.count, .longest = FOREVER};
    const State image = machine_abstract_state(patterns->trace.machine, state);
    const Location location = locate(patterns, untimed, step_graph_letter(patterns->graph, image));
    Weight weight = location.fails ? NO_WEIGHT : 0;
    if (location.stage != NO_STAGE)
        weight =
            weight_at(patterns, scale, location.space, (PatternNode){location.stage, image}, state, &bound);
    if (weight == NO_WEIGHT)
        bound.steps = FOREVER;
    else
        read_digits(scale, weight, &bound);
    return bound;
}

void trace_patterns_sharpen(TracePatterns *patterns) {
    for (Scale *scale = patterns->scales; scale < patterns->scales + patterns->scale_count; scale++) {
        if (scale->wants_labels) resource_labels_extend(scale->labels);
        scale->wants_labels = false;
    }
}
