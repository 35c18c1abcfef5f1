/* A robot's `costs`. */
#pragma once

#include "model/read/robot_reader.h"

/* Only adds their names to the signature. */
bool robot_declare_costs(const RobotReader *reader, const Node *costs);
/* Gives them to the reader's robot. */
bool robot_read_costs(RobotReader *reader, const Node *costs);
