/* The values that every grid has, before its file names any. */
#pragma once

#include "expr/signature.h"

/* VAR_POS to VAR_CRASHED, with HyperSYM's names `A`, `O` and `I`. The caller frees it. */
Signature *grid_signature_new(const Symbol *actions, size_t action_count);
