#include "model/robot.h"

const char *const robot_turning_names[TURNING_MOVES] = {"forward", "turn-left", "turn-right", "stay"};
const char *const robot_heading_names[HEADING_COUNT] = {"up", "right", "down", "left"};

bool robot_variable_has(const RobotVariable *variable, Value value) {
    if (!variable->symbols) return value >= variable->range.least && value <= variable->range.most;
    for (size_t i = 0; i < robot_variable_size(variable); i++)
        if (variable->symbols[i] == value) return true;
    return false;
}

const RobotVariable *robot_find_variable(const Robot *robot, VariableId id) {
    for (size_t i = 0; i < robot->variable_count; i++)
        if (robot->variables[i].id == id) return &robot->variables[i];
    return NULL;
}

bool robot_defines(const Robot *robot, VariableId id) {
    for (size_t i = 0; i < robot->cost_count; i++)
        if (robot->costs[i].id == id) return true;
    return robot_find_variable(robot, id);
}
