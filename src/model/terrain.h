/* How one agent moves on a grid. Its state is a cell and a mode, numbered `mode * cell_count + cell`. A table
 * says what each move does in each mode and each class of cells: it shifts the cell and sets the mode, unless
 * it is blocked. Engines read the table, and know no mode by name. */
#pragma once

#include "base/limits.h"
#include "model/grid.h"
#include "model/step.h"

typedef enum Blocked { BLOCKED_FORBID, BLOCKED_STAY, BLOCKED_CRASH } Blocked;

typedef struct GridMove {
    Symbol action;
    int dx, dy;
    int32_t offset; /* dy * stride + dx */
} GridMove;

enum {
    FOUR_MOVES = 5, /* with `stay` */
    MOST_GRID_MOVES = 9,
    MOST_ROBOT_MOVES = MOST_GRID_MOVES + LIMIT_ROBOT_ACTIONS,
    MOST_TERRAIN_MOVES = 2 * MOST_ROBOT_MOVES + 1, /* an abstraction may have each twice, and one to wait */
};
/* The first FOUR_MOVES are `moves: four`. */
extern const char *const grid_move_names[MOST_GRID_MOVES];
GridMove grid_move(const Grid *grid, size_t index);

/* As seen in the picture. */
static inline GridMove grid_move_by(const Grid *grid, Symbol action, int right, int up) {
    const int dy = grid->y_up ? up : -up;
    return (GridMove){action, right, dy, dy * (int32_t)grid->stride + right};
}

/* The values of a robot's variables, and whether it has crashed. */
typedef uint32_t GridMode;
#define NO_MODE UINT32_MAX

typedef struct Transition {
    GridMove move;       /* the same in every class */
    GridMode to;         /* NO_MODE if it is always blocked */
    GridMode if_blocked; /* the cell then stays; NO_MODE if the action cannot be taken */
} Transition;

/* A way in which a step may lead into a mode: by that move of `from`, shifting the cell by `offset`. */
typedef struct Entrance {
    GridMode from;
    uint32_t move;
    int32_t offset;
    bool is_sure; /* it leads there from every free cell */
} Entrance;

/* Where no action can be taken the state repeats, with action `stay`. */
typedef struct Terrain {
    const Grid *grid;
    const uint8_t *open;                /* the same pointer for agents with the same walls */
    GridMove moves[MOST_TERRAIN_MOVES]; /* only their actions are the same in every mode */
    size_t move_count;
    Blocked blocked;

    /* Only in the terrain of a machine: */
    size_t mode_count;
    /* The modes from here on follow a crash, in the order of the others. They are in no region, and no action
     * changes anything. */
    size_t intact_modes;
    size_t class_count;
    const uint32_t *classes; /* by cell; NULL if there is one */
    Transition *transitions; /* by mode, class and move */
    uint8_t *admits;         /* by mode and class: whether a move may end there. NULL: always */

    /* What follows from the table: */
    bool is_plain;            /* one intact mode, in which only walls block a move */
    bool *never_stuck;        /* by mode and class: some move can be taken, whatever the walls */
    Entrance *entrances;      /* mode by mode */
    uint32_t *first_entrance; /* by mode, and then the end */
    size_t most_steps_into;
} Terrain;

/* Gives the terrain the first `count` of grid_move_names. */
void terrain_set_moves(Terrain *terrain, size_t count);
/* Makes room for a table whose classes are set, and fills in all of it but `move` and `to` of intact modes.
 */
void terrain_start_table(Terrain *terrain, size_t intact_modes);
void terrain_finish_table(Terrain *terrain);
/* Both, for a robot that is only a cell. */
void terrain_set_plain_table(Terrain *terrain);
void terrain_clear_table(Terrain *terrain);

static inline GridMode terrain_mode(const Terrain *terrain, State state) {
    return state < terrain->grid->cell_count ? 0 : state / terrain->grid->cell_count;
}

static inline Cell terrain_cell(const Terrain *terrain, State state) {
    return state - terrain_mode(terrain, state) * terrain->grid->cell_count;
}

static inline State terrain_state(const Terrain *terrain, Cell cell, GridMode mode) {
    return mode * terrain->grid->cell_count + cell;
}

static inline bool terrain_has_crashed(const Terrain *terrain, State state) {
    return state >= terrain->intact_modes * terrain->grid->cell_count;
}

static inline uint32_t terrain_class(const Terrain *terrain, Cell cell) {
    return terrain->classes ? terrain->classes[cell] : 0;
}

/* One for each move. */
static inline Transition *terrain_row(const Terrain *terrain, GridMode mode, uint32_t class) {
    return terrain->transitions + (mode * terrain->class_count + class) * terrain->move_count;
}

static inline const Transition *terrain_transitions(const Terrain *terrain, GridMode mode, Cell cell) {
    return terrain_row(terrain, mode, terrain_class(terrain, cell));
}

static inline size_t terrain_transition_count(const Terrain *terrain) {
    return terrain->mode_count * terrain->class_count * terrain->move_count;
}

static inline bool terrain_admits(const Terrain *terrain, GridMode mode, uint32_t class) {
    return mode != NO_MODE && (!terrain->admits || terrain->admits[mode * terrain->class_count + class]);
}

/* Whether the move leads from a free cell to a free cell without cutting a corner. */
static inline bool terrain_passes(const Terrain *terrain, Cell cell, const GridMove *move) {
    const uint8_t *here = terrain->open + cell;
    return here[move->offset] & here[move->dx] & here[move->offset - move->dx];
}

/* The step by a transition of the state; `cell` is its cell. False if the action cannot be taken. */
static inline bool terrain_take(const Terrain *terrain, State state, Cell cell, const Transition *transition,
                                Step *step) {
    const Cell target = cell + (Cell)transition->move.offset;
    bool passes = terrain_passes(terrain, cell, &transition->move) & (transition->to != NO_MODE);
    if (terrain->admits) passes &= terrain_admits(terrain, transition->to, terrain_class(terrain, target));
    const GridMode mode = passes ? transition->to : transition->if_blocked;
    *step = (Step){state, transition->move.action, terrain_state(terrain, passes ? target : cell, mode)};
    return mode != NO_MODE;
}

/* Writes the steps by the moves that can be taken, and returns their number. */
static inline size_t terrain_steps(const Terrain *terrain, State state, Step *out) {
    const Cell cell = terrain_cell(terrain, state);
    if (!terrain->open[cell]) return 0;
    const Transition *transitions = terrain_transitions(terrain, terrain_mode(terrain, state), cell);
    size_t count = 0;
    for (size_t i = 0; i < terrain->move_count; i++)
        count += terrain_take(terrain, state, cell, &transitions[i], &out[count]);
    return count;
}

/* Whether no move can be taken in a state whose cell is free. */
bool terrain_is_stuck(const Terrain *terrain, State state);

/* Whether the entrance of its mode leads into `state`, whose cell is `cell` and is free. */
static inline bool terrain_enters(const Terrain *terrain, const Entrance *entrance, State state, Cell cell) {
    const Cell from = cell - (Cell)entrance->offset;
    if (entrance->is_sure) return terrain->open[from];
    const Transition *transition = &terrain_transitions(terrain, entrance->from, from)[entrance->move];
    Step step;
    return terrain->open[from] && terrain_take(terrain, 0, from, transition, &step) && step.to == state;
}

typedef struct StepInto {
    State source;
    uint32_t move; /* its index, or `move_count` for a state that is stuck and repeats */
} StepInto;

/* Writes exactly the steps into a state whose cell is free. Returns their number, `most_steps_into` at most.
 */
static inline size_t terrain_steps_into(const Terrain *terrain, State state, StepInto *out) {
    const GridMode mode = terrain_mode(terrain, state);
    const Cell cell = terrain_cell(terrain, state);
    const Entrance *end = terrain->entrances + terrain->first_entrance[mode + 1];
    size_t count = 0;
    for (const Entrance *way = terrain->entrances + terrain->first_entrance[mode]; way < end; way++) {
        out[count] = (StepInto){terrain_state(terrain, cell - (Cell)way->offset, way->from), way->move};
        count += terrain_enters(terrain, way, state, cell);
    }
    if (!terrain->never_stuck[mode * terrain->class_count + terrain_class(terrain, cell)] &&
        terrain_is_stuck(terrain, state))
        out[count++] = (StepInto){state, (uint32_t)terrain->move_count};
    return count;
}

/* Whether the two have the same steps from every state. */
bool terrain_moves_alike(const Terrain *a, const Terrain *b);
/* Whether, wherever a run can be, some action changes nothing. */
bool terrain_can_always_wait(const Terrain *terrain);

/* The move that leads from a free cell to `to`, or NULL. */
const GridMove *terrain_move_to(const Terrain *terrain, Cell from, Cell to);
/* Why no move leads from one cell of the map to another, as "[2, 3] is a wall". The caller frees it. */
char *terrain_describe_refusal(const Terrain *terrain, Cell from, Cell to);
