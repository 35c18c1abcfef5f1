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
    Interner phases; /* a space, the states where a phase ends and its sequel -> PatternPhase * */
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
    Residuals *store;
    Interner untimed[2];
    Untiming with_waits, without_waits;
    StepGraph *graph;
    PatternSpace *spaces[MOST_SPACES];
    size_t space_count, spaces_tried;
    Interner locations; /* an untimed residual and a letter -> Location */
    Scale scales[MOST_WEIGHTINGS];
    size_t scale_count;
};

bool trace_needs_patterns(const Machine *machine) {
    return machine->abstraction || (machine->terrain && machine->terrain->intact_modes > 1);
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
    PatternSpace *space = pattern_space_new(patterns->arena, patterns->graph, patterns->store, root,
                                            MIN(most, tuning->most_pattern_nodes));
    if (space) patterns->spaces[patterns->space_count++] = space;
    return space;
}

static bool add_first_space(TracePatterns *patterns, Time longest_hold) {
    for (size_t i = 0; i < G_N_ELEMENTS(patterns->untimed); i++) interner_remove_all(&patterns->untimed[i]);
    patterns->with_waits =
        (Untiming){patterns->store, is_own_atom, &patterns->trace, longest_hold, true, &patterns->untimed[0]};
    patterns->without_waits = (Untiming){patterns->store, is_own_atom, &patterns->trace,
                                         longest_hold,    false,       &patterns->untimed[1]};
    const Residual body = residual_untimed(&patterns->with_waits, patterns->trace.body);
    return add_space(patterns, residual_untimed(&patterns->without_waits, body));
}

static StepGraph *graph_of(TracePatterns *patterns, const Machine *machine) {
    const PatternTrace *trace = &patterns->trace;
    GPtrArray *atoms = arena_pointers(patterns->arena);
    for (uint32_t id = 0; id < residuals_atom_count(patterns->store); id++) {
        const Atom *atom = residuals_atom(patterns->store, id);
        if (residual_may_read(patterns->store, trace->body, atom) && is_own_atom(trace, atom))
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
                                .store = trace->projection->store,
                                .horizon = residual_latest(trace->projection->store, trace->body),
                                .resource = largest_dropped_resource(trace->machine)};
    patterns->trace.costs = arena_copy(arena, trace->costs, trace->cost_count * sizeof(OwnCost));
    for (size_t i = 0; i < G_N_ELEMENTS(patterns->untimed); i++)
        interner_init_in(arena, &patterns->untimed[i], sizeof(Residual));
    interner_init_in(arena, &patterns->locations, sizeof(Location));
    patterns->graph = graph_of(patterns, machine);
    if (!patterns->graph) return NULL;
    /* Each step of a hold is a stage, so holds are kept only if they stay within small regions. */
    return add_first_space(patterns, (Time)tuning->longest_pattern_hold) || add_first_space(patterns, 0)
               ? patterns
               : NULL;
}

const Untiming *trace_patterns_untiming(const TracePatterns *patterns) { return &patterns->with_waits; }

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
    interner_init_in(patterns->arena, &scale->phases, sizeof(PatternPhase *));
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
    untimed = residual_untimed(&patterns->without_waits, untimed);
    const Residual left = step_graph_read(patterns->graph, patterns->store, untimed, letter);
    *location = (Location){.stage = NO_STAGE, .fails = left == RESIDUAL_FAILED};
    for (; !location->fails; location->space++) {
        if (location->space == patterns->space_count && !add_space(patterns, untimed)) break;
        const PatternSpace *space = patterns->spaces[location->space];
        const Stage stage = pattern_space_find(space, left);
        if (stage == NO_STAGE || !pattern_space_has(space, stage, letter)) continue;
        location->stage = stage;
        break;
    }
    return *location;
}

static Vertex vertex_of(const TracePatterns *patterns, State state) {
    return step_graph_vertex(patterns->graph, machine_abstract_state(patterns->trace.machine, state));
}

static void start_labels(TracePatterns *patterns, Scale *scale) {
    const PatternTrace *trace = &patterns->trace;
    const PatternSpace *space = patterns->spaces[0];
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(PatternNode));
    for (size_t i = 0; i < trace->machine->initial_count; i++) {
        const Vertex vertex = vertex_of(patterns, trace->machine->initial[i]);
        const Stage stage = pattern_space_next(space, STAGE_ROOT, vertex);
        if (stage != NO_STAGE) g_array_append_vals(starts, &(PatternNode){stage, vertex}, 1);
    }
    scale->from_starts = pattern_database_from(patterns->arena, space, scale->weights, starts, trace->work);
    scale->labels = resource_labels_new(patterns->arena, scale->from_starts, trace->machine,
                                        patterns->resource, trace->work);
}

static void read_digits(const Scale *scale, Weight weight, TraceBound *bound) {
    bound->steps = FOREVER;
    if (weight == NO_WEIGHT) return;
    for (size_t i = 0; i < scale->weighting.count; i++) {
        bound->costs[scale->weighting.first + i] = (Cost)(weight >> scale->shifts[i]);
        weight &= ((Weight)1 << scale->shifts[i]) - 1;
    }
    bound->steps = (Time)MIN(weight, FOREVER - 1);
}

/* False if the labels do not cover the node. */
static bool weigh_by_labels(TracePatterns *patterns, Scale *scale, State state, TraceBound *bound) {
    if (!scale->labels) start_labels(patterns, scale);
    if (pattern_weight(scale->from_starts, bound->node) == NO_WEIGHT) return false;
    const uint32_t level = resource_level(patterns->trace.machine, patterns->resource, state);
    read_digits(scale, resource_labels_weight(scale->labels, bound->node, level, &bound->is_provisional),
                bound);
    scale->wants_labels |= bound->is_provisional;
    return true;
}

/* The stage that follows the first phase. Taken by itself, a sequel that begins with a mere delay can come
 * out shorter than it does inside the whole, and then it has none. */
static Stage stage_of_sequel(TracePatterns *patterns, uint32_t space, Residual whole, Residual first,
                             Residual rest) {
    const Untiming *how = &patterns->without_waits;
    Residual own_first, own_rest;
    const bool agrees = untimed_split(patterns->store, residual_untimed(how, whole), &own_first, &own_rest) &&
                        own_first == residual_untimed(how, first) && own_rest == residual_untimed(how, rest);
    return agrees ? pattern_space_find(patterns->spaces[space], own_rest) : NO_STAGE;
}

/* The first phase of an untimed residual, and in `earliest` the step before which it does not end. */
static PatternPhase *first_phase(TracePatterns *patterns, Scale *scale, uint32_t space, Residual untimed,
                                 Time *earliest) {
    const PatternTrace *trace = &patterns->trace;
    Residual first, rest;
    StateSet ends = SET_ALL;
    if (untimed_split(patterns->store, untimed, &first, &rest))
        ends = project_end(trace->projection, first, trace->frame);
    if (ends == SET_ALL) {
        first = untimed;
        rest = RESIDUAL_DONE;
    }
    *earliest = residual_earliest(patterns->store, first);
    PatternPhase **phase;
    const Stage stage = ends == SET_ALL ? NO_STAGE : stage_of_sequel(patterns, space, untimed, first, rest);
    if (interner_recall(&scale->phases, WORDS(space, ends, rest, stage), &phase)) return *phase;
    if (ends == SET_ALL)
        return *phase = pattern_phase_new(patterns->arena, scale->to_ends[space], NULL, trace->work);
    PhaseEnd end = {.states = state_set_bits(trace->projection->distances, ends), .stage = stage};
    end.next = first_phase(patterns, scale, space, rest, &end.wait);
    end.wait++;
    return *phase = pattern_phase_new(patterns->arena, scale->to_ends[space], &end, trace->work);
}

static void weigh(TracePatterns *patterns, Scale *scale, uint32_t space, Residual with_waits,
                  TraceBound *bound) {
    PatternDatabase **database = &scale->to_ends[space];
    if (!*database)
        *database = pattern_database_to_ends(patterns->arena, patterns->spaces[space], scale->weights,
                                             patterns->trace.work);
    read_digits(scale, pattern_weight(*database, bound->node), bound);
    if (bound->steps == FOREVER || work_exhausted(patterns->trace.work)) return;
    Time earliest;
    bound->whole = first_phase(patterns, scale, space, RESIDUAL_NOW, &earliest);
    if (residual_untimed(&patterns->without_waits, with_waits) == with_waits) return;
    PatternPhase *phase = first_phase(patterns, scale, space, with_waits, &earliest);
    const PhaseTimes times = pattern_phase_times(phase, bound->node);
    bound->misses_windows = times.longest < earliest;
    if (!bound->misses_windows)
        bound->steps = MAX(bound->steps, MIN(phase_times_least(times, earliest), FOREVER - 1));
}

TraceBound trace_patterns_bound(TracePatterns *patterns, size_t weighting, Residual untimed, State state) {
    Scale *scale = &patterns->scales[weighting];
    const Vertex image = vertex_of(patterns, state);
    const Location location = locate(patterns, untimed, step_graph_letter(patterns->graph, image));
    TraceBound bound = {.count = scale->weighting.count,
                        .steps = location.fails ? FOREVER : 0,
                        .node = {location.stage, image}};
    if (location.stage == NO_STAGE) return bound;
    const bool has_labels = patterns->resource != NO_RESOURCE && location.space == 0;
    if (!has_labels || !weigh_by_labels(patterns, scale, state, &bound))
        weigh(patterns, scale, location.space, untimed, &bound);
    return bound;
}

void trace_patterns_sharpen(TracePatterns *patterns) {
    for (Scale *scale = patterns->scales; scale < patterns->scales + patterns->scale_count; scale++) {
        if (scale->wants_labels) resource_labels_extend(scale->labels);
        scale->wants_labels = false;
    }
}
