/* A finite transition system: what one trace ranges over. Engines see finite models only through this. */
#pragma once

#include "base/bitset.h"
#include "expr/signature.h"
#include "model/terrain.h"

typedef struct Machine Machine;

typedef struct MachineOps {
    size_t (*moves)(const Machine *machine, State state, Step *out);
    Value (*value)(const Machine *machine, VariableId variable, Step step);
    const CellSet *(*region)(const Machine *machine, VariableId variable);             /* may be NULL */
    bool (*mark_changes)(const Machine *machine, VariableId variable, BitSet *starts); /* likewise */
    State (*base_state)(const Machine *machine, State state);                          /* with a `base` */
    State (*abstract_state)(const Machine *machine, State state); /* with an abstraction */
    bool (*keeps)(const Machine *machine, VariableId variable);   /* likewise */
    void (*free)(Machine *machine);
} MachineOps;

/* Immutable, so threads may share it. */
struct Machine {
    const MachineOps *ops;
    const Signature *signature;
    size_t state_count;   /* states are numbered below this; not all need be reachable, or be free cells */
    const State *initial; /* one or more */
    size_t initial_count;
    size_t most_moves;
    const Grid *grid; /* where its runs lie, or NULL. VAR_POS is then a Cell */
    /* Only where a state is a cell and a mode. An agent with a path, a trace with a given plan, and a robot
     * with an abstraction have a grid and no terrain. */
    const Terrain *terrain;
    /* For a robot with too many values to be modes: a machine with a terrain that leaves some variables out.
     * It has the image of every step, with the same action, and maybe more steps. */
    const Machine *abstraction;
    const Machine *base; /* NULL, or the machine that has all its runs and gives their values */
};

/* See resource.h. */
typedef struct MachineResource {
    VariableId variable;
    bool more_is_better;
    uint32_t level_count; /* level 0 is the worst */
    bool is_dropped;      /* by the machine's abstraction */
} MachineResource;

#define NO_LEVEL UINT32_MAX

/* Writes the steps from `state`, one at least, into `out`, which has room for `most_moves`. */
static inline size_t machine_moves(const Machine *machine, State state, Step *out) {
    return machine->ops->moves(machine, state, out);
}

/* Only VAR_ACTION, VAR_PASSAGE and costs look at more than `step.state`. */
static inline Value machine_value(const Machine *machine, VariableId variable, Step step) {
    return machine->ops->value(machine, variable, step);
}

/* A step of a machine that has a base, as a step of the base. */
static inline Step machine_base_step(const Machine *machine, Step step) {
    return (Step){machine->ops->base_state(machine, step.state), step.action,
                  machine->ops->base_state(machine, step.to)};
}

/* A step of a machine as one of `ancestor`, which is that machine, its base, the base of that, and so on. */
static inline Step machine_step_in(const Machine *machine, Step step, const Machine *ancestor) {
    for (; machine != ancestor; machine = machine->base) step = machine_base_step(machine, step);
    return step;
}

static inline Value machine_pos(const Machine *machine, State state) {
    return machine_value(machine, VAR_POS, (Step){.state = state});
}

/* Whether the state lies on a long edge between two nodes. */
static inline bool machine_in_transit(const Machine *machine, State state) {
    const Step step = {.state = state};
    return !machine->grid &&
           machine_value(machine, VAR_ORIGIN, step) != machine_value(machine, VAR_DESTINATION, step);
}

/* VAR_PASSAGE off a grid. */
static inline Value passage_between(State one, State other) {
    return (Value)MIN(one, other) << 32 | MAX(one, other);
}

/* On a grid, a trace either moves freely or follows a path or a given plan. */
static inline bool machine_roams(const Machine *machine) { return machine->grid && !machine->base; }
static inline bool machine_follows_path(const Machine *machine) { return machine->grid && machine->base; }

static inline const Machine *machine_or_abstraction(const Machine *machine) {
    return machine->abstraction ? machine->abstraction : machine;
}

/* The terrain of a machine or else of its abstraction, for its walls and its actions. May be NULL. */
static inline const Terrain *machine_terrain(const Machine *machine) {
    return machine_or_abstraction(machine)->terrain;
}

/* The image of a state in the abstraction; the state itself if there is none. */
static inline State machine_abstract_state(const Machine *machine, State state) {
    if (!machine->abstraction) return state;
    for (; machine->base; machine = machine->base) state = machine->ops->base_state(machine, state);
    return machine->ops->abstract_state(machine, state);
}

/* Whether the expression, with every frame read as this machine, has the same value on the image of a step.
 */
bool machine_abstraction_keeps(const Machine *machine, const Expr *expr);

/* Whether an array by state is affordable. If not, the machine has an abstraction, and its states may be
 * numbered as they are met, so that `state_count` is a mere bound. */
static inline bool machine_can_list_states(const Machine *machine) {
    return !machine->abstraction || machine->state_count <= LIMIT_LISTED_STATES;
}

/* As a given plan mostly has. A machine for which this is false may still have only one. */
static inline bool machine_has_one_run(const Machine *machine) {
    return machine->initial_count == 1 && machine->most_moves == 1;
}

/* The state's name, which may be written in `buffer`. */
static inline const char *machine_state_name(const Machine *machine, State state,
                                             char buffer[CELL_NAME_SIZE]) {
    const Value pos = machine_pos(machine, state);
    return machine->grid ? grid_cell_name(machine->grid, (Cell)pos, buffer) : symbol_name((Symbol)pos);
}

/* If it roams: the cells where a region, or VAR_INITIAL, is true short of a crash. NULL for any other
 * variable. */
static inline const CellSet *machine_region(const Machine *machine, VariableId variable) {
    return machine->ops->region ? machine->ops->region(machine, variable) : NULL;
}

/* Adds each state at which the variable may have another value than at the state numbered before it. Regions
 * and zones are runs of cells, so there are few. `starts` has room for one more than `state_count`. */
static inline void machine_mark_changes(const Machine *machine, VariableId variable, BitSet *starts) {
    if (!machine->ops->mark_changes || !machine->ops->mark_changes(machine, variable, starts))
        bitset_add_run(starts, 0, machine->state_count);
}

/* False for the number of a wall. */
static inline bool machine_has_state(const Machine *machine, State state) {
    if (machine->terrain) return machine->terrain->open[terrain_cell(machine->terrain, state)];
    return !machine_roams(machine) || machine_terrain(machine)->open[machine_pos(machine, state)];
}

/* Only for a machine that the caller made; a model frees its own. */
static inline void machine_free(Machine *machine) {
    if (machine) machine->ops->free(machine);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)
