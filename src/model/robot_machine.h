/* The machine of an agent that has a Robot. With few combinations of values, they are the modes of its
 * terrain. With more it has an abstraction instead, and lists nothing by cell and value. */
#pragma once

#include "model/rules/resources.h"
#include "model/rules/state_numbers.h"

typedef struct RobotState {
    Cell cell;
    bool has_crashed;
    Valuation values;
} RobotState;

typedef struct RobotMachine {
    Machine machine;
    const Robot *robot; /* that of the rules may start with other values */
    const Rules *rules;
    const Machine *site;
    Valuation valuation_count; /* in an abstraction, only of what is kept */
    StateNumbers *numbers;     /* NULL if states are numbered as on a terrain */
    const Resources *resources;
    Terrain terrain;
} RobotMachine;

/* `site` is the agent's machine without the robot, with the same walls, starts and rule for blocked moves. It
 * borrows all. */
Machine *robot_machine_new(const Robot *robot, Rules *rules, const Machine *site);
/* That of the machine, or of the one that it follows. NULL for a point, and off a grid. */
const Robot *machine_robot(const Machine *machine);
/* NULL for any other kind of machine. */
const RobotMachine *robot_machine_of(const Machine *machine);

static inline RobotState robot_state_of(const RobotMachine *self, State state) {
    const uint64_t key = self->numbers ? state_numbers_key(self->numbers, state) : state;
    const uint32_t cells = self->machine.grid->cell_count;
    const uint64_t mode = key / cells;
    const bool has_crashed = mode >= self->valuation_count;
    return (RobotState){(Cell)(key % cells), has_crashed, has_crashed ? mode - self->valuation_count : mode};
}

static inline State robot_state_number(const RobotMachine *self, RobotState state) {
    const uint64_t mode = state.has_crashed ? self->valuation_count + state.values : state.values;
    const uint64_t key = mode * self->machine.grid->cell_count + state.cell;
    return self->numbers ? state_numbers_add(self->numbers, key) : (State)key;
}

/* Takes a move in a free cell, short of a crash. False, with the state left as it is, if it is blocked. */
bool robot_machine_take(const RobotMachine *self, RobotState *state, size_t move);

/* Why the rules block that action in that state, as "'take' cannot be taken there". NULL if they do not,
 * as when it is a wall that does, or if the machine is no robot's. The caller frees it. */
char *robot_describe_refusal(const Machine *machine, State state, Symbol action);
