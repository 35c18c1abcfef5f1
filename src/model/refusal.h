/* Why an agent that roams a grid cannot go where its plan or its path says. The caller frees each text. */
#pragma once

#include "model/machine.h"

/* Why no step leads to the cell from any of these states, which share their own cell. `is_too_far` is raised
 * if the cell is free and more steps might get there. */
char *refusal_of_cell(const Machine *machine, const State *states, size_t count, Cell to, bool *is_too_far);
/* As "'take' is blocked at [2, 3]: …"; NULL if no rule blocks the action in that state. */
char *refusal_of_action(const Machine *machine, State state, Symbol action);
