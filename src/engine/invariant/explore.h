/* `always` on finite machines, by breadth-first search of the tuples of their states. */
#pragma once

#include "problem/result.h"

typedef struct Explorer Explorer;

/* Borrows the problem. */
Explorer *explorer_new(const Problem *problem);
void explorer_free(Explorer *explorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explorer, explorer_free)

/* Goes on, and fills the result once it knows the verdict. False then, or when it has run out of room. */
bool explorer_advance(Explorer *explorer, Effort effort, Result *result);
