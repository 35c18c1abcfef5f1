#include "model/refusal.h"

#include "model/robot_machine.h"

static Value value_in(const Machine *machine, State state, VariableId variable) {
    return machine_value(machine, variable, (Step){.state = state});
}

char *refusal_of_action(const Machine *machine, State state, Symbol action) {
    g_autofree char *reason = robot_describe_refusal(machine, state, action);
    const Cell cell = (Cell)machine_pos(machine, state);
    return reason ? g_strdup_printf("'%s' is blocked at [%d, %d]: %s", symbol_name(action),
                                    grid_x(machine->grid, cell), grid_y(machine->grid, cell), reason)
                  : NULL;
}

/* The move of `moves: eight` that joins the cells, walls or not; or 0. */
static Symbol direction_of(const Grid *grid, Cell from, Cell to) {
    for (size_t i = 0; i < MOST_GRID_MOVES; i++)
        if (from + (Cell)grid_move(grid, i).offset == to) return grid_move(grid, i).action;
    return 0;
}

/* `to` is free. NULL if neither the robot's rules nor its heading are the cause. */
static char *blame_robot(const Machine *machine, const State *states, size_t count, Cell to,
                         bool *is_too_far) {
    const RobotVariable *heading = machine_robot(machine)->heading;
    const Grid *grid = machine->grid;
    const Cell from = (Cell)machine_pos(machine, states[0]);
    const Symbol direction = direction_of(grid, from, to);
    const bool must_face = heading && robot_variable_has(heading, direction);
    for (size_t i = 0; direction && i < count; i++) {
        if (must_face && value_in(machine, states[i], heading->id) != direction) continue;
        char *reason =
            refusal_of_action(machine, states[i], must_face ? symbol_intern("forward") : direction);
        if (reason) return reason;
    }
    if (from == to)
        return g_strdup_printf("no action keeps it at [%d, %d]", grid_x(grid, to), grid_y(grid, to));
    if (!must_face) return NULL;
    *is_too_far = true;
    return g_strdup_printf("it goes %s from [%d, %d] while it faces %s; each quarter turn takes a step",
                           symbol_name(direction), grid_x(grid, from), grid_y(grid, from),
                           symbol_name((Symbol)value_in(machine, states[0], heading->id)));
}

char *refusal_of_cell(const Machine *machine, const State *states, size_t count, Cell to, bool *is_too_far) {
    const Terrain *terrain = machine_terrain(machine);
    char name[CELL_NAME_SIZE];
    if (value_in(machine, states[0], VAR_CRASHED))
        return g_strdup_printf("it moves after a crash in %s", machine_state_name(machine, states[0], name));
    char *reason = machine_robot(machine) && terrain->open[to]
                       ? blame_robot(machine, states, count, to, is_too_far)
                       : NULL;
    if (reason) return reason;
    *is_too_far |= terrain->open[to];
    return terrain_describe_refusal(terrain, (Cell)machine_pos(machine, states[0]), to);
}
