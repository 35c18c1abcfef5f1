/* What a robot on a grid has beside its cell, as the model's file says it: variables, more actions, the rules
 * that change the variables, and costs. docs/robots.md gives the meaning. Its expressions read frame 0. */
#pragma once

#include "expr/linear.h"

/* In the order of a right turn, which is also that of the symbols of `heading`. */
typedef enum Heading { HEADING_UP, HEADING_RIGHT, HEADING_DOWN, HEADING_LEFT, HEADING_COUNT } Heading;

typedef struct RobotVariable {
    VariableId id;
    const Symbol *symbols; /* its values, or NULL for a number or a Boolean */
    ValueRange range;      /* its values, or the indices of its symbols */
    const Value *initial;  /* as a formula reads them; NULL for every value */
    size_t initial_count;
} RobotVariable;

/* An action that keeps the cell. */
typedef struct RobotAction {
    Symbol name;
    const Expr *where;
} RobotAction;

/* One entry of a rule's `set`. Of those that fire for a variable, the last wins. */
typedef struct RobotUpdate {
    const Expr *when;
    size_t variable; /* an index into `variables` */
    const Expr *value;
} RobotUpdate;

typedef struct CostPart {
    const Expr *when;
    Value add;
    const uint8_t *by_cell; /* if not NULL, what it adds in place of `add` */
} CostPart;

/* Its parts may read the costs before it. */
typedef struct RobotCost {
    VariableId id;
    const CostPart *parts;
    size_t part_count;
} RobotCost;

/* All zeros is a point with no state. */
typedef struct Robot {
    const RobotVariable *variables;
    size_t variable_count;
    const RobotVariable *heading; /* one of them, with `moves: turning`; else NULL */
    const RobotAction *actions;
    size_t action_count;
    const RobotUpdate *updates;
    size_t update_count;
    const Expr *require; /* or NULL. It reads no action and no cost */
    const RobotCost *costs;
    size_t cost_count;
} Robot;

enum { TURNING_MOVES = 4 };
extern const char *const robot_turning_names[TURNING_MOVES]; /* forward, turn-left, turn-right, stay */
extern const char *const robot_heading_names[HEADING_COUNT];

/* How many values it has. */
static inline size_t robot_variable_size(const RobotVariable *variable) {
    return (size_t)(variable->range.most - variable->range.least + 1);
}
/* Whether it can have that value, as a formula reads it. */
bool robot_variable_has(const RobotVariable *variable, Value value);
/* Its variable with that id, or NULL. */
const RobotVariable *robot_find_variable(const Robot *robot, VariableId id);
/* Whether it has that variable or cost. */
bool robot_defines(const Robot *robot, VariableId id);

static inline bool robot_is_point(const Robot *robot) {
    return !robot->variable_count && !robot->action_count && !robot->require && !robot->cost_count;
}
