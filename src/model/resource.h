/* A resource is an integer variable of a robot of which more, or less, is never worse: from a better level
 * each action that was possible is possible, and leads to the same cell, the same other values and a level at
 * least as good. Whether a formula or a cost cares about the level is for the caller to ask. All this
 * speaks of states that meet `require`. */
#pragma once

#include "model/machine.h"

/* Only a robot's own machine has any; one that follows it has none. */
size_t machine_resource_count(const Machine *machine);
MachineResource machine_resource(const Machine *machine, size_t index);

uint32_t resource_level(const Machine *machine, size_t index, State state);
/* The state that differs in that level alone. */
State resource_with_level(const Machine *machine, size_t index, State state, uint32_t level);

/* For a resource that is dropped, and a step of the abstraction: a lower bound on the level from which that
 * step can be taken and leaves at least `level_after`, or NO_LEVEL. It is exact if no other variable is
 * dropped. */
uint32_t resource_needed(const Machine *machine, size_t index, Step step, uint32_t level_after);

/* Whether the expression reads the variable in any frame, itself or through a cost of this machine. */
bool machine_reads(const Machine *machine, const Expr *expr, VariableId variable);
