/* What a run does when nothing is asked of it. `stay` is the symbol of that name. */
#pragma once

#include "model/machine.h"

static inline bool step_waits(Step step, Symbol stay) { return step.state == step.to && step.action == stay; }

/* Keeps those of the steps from one state that wait there: `stay` if it is one of them, else every loop.
 * Keeps them all if none waits. Returns how many are left. */
size_t steps_keep_waiting(Step *steps, size_t count, Symbol stay);

/* Whether every state has a step that leads to itself. It may err towards false. */
bool machine_can_always_wait(const Machine *machine);

/* The first of those; on a grid `stay`, also where it changes a robot's values. */
Step machine_idle_step(const Machine *machine, State state, Symbol stay);
/* Fills `steps[count]` to `steps[length - 1]` with such steps. An empty run starts in the first initial
 * state. */
void run_extend_idly(const Machine *machine, Step *steps, size_t count, size_t length);
