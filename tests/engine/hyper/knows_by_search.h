/* The definition of `knows`: for each step of the look-back, a search through the runs for an alibi. */
#pragma once

#include "expr/knowledge.h"
#include "model/machine.h"

/* `seen` has the view's values at each of `length` steps. Whether the fact is known at the last. */
bool knows_by_search(const Machine *world, const Knowledge *knowledge, const Value *seen, size_t length);
