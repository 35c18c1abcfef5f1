/* The two methods between which ctl_solve chooses, each by itself. ctl_refuses speaks for all three. */
#pragma once

#include "engine/engine.h"

EngineSolver bdd_solve, label_solve;
