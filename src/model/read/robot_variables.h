/* A robot's `variables`. */
#pragma once

#include "model/read/robot_reader.h"

typedef enum Turning { NOBODY_TURNS, OTHERS_TURN, ROBOT_TURNS } Turning;

/* Declares them, and gives them to the reader's robot, with `heading` if it turns. `variables` may be NULL.
 */
bool robot_read_variables(RobotReader *reader, const Node *variables, Turning turning);
