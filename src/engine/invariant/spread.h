/* `always` on finite machines whose traces do not constrain one another after step 0. Where each can be at a
 * step is then a set of its own, so the work grows with the sum of the machines' sizes and not with their
 * product. */
#pragma once

#include "problem/result.h"

typedef struct Spread Spread;

/* NULL unless there are several traces, each conjunct of the assumption is about one of them, and the start
 * ties them in few ways. Borrows the problem. */
Spread *spread_new(const Problem *problem);
void spread_free(Spread *spread);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spread, spread_free)

/* Goes on, and fills the result once it knows the verdict. False then, or when it has run out of room. */
bool spread_advance(Spread *spread, Effort effort, Result *result);
