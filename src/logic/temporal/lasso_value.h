/* The meaning of LTL on one run that ends in a loop, straight from the definition. */
#pragma once

#include "logic/temporal/temporal.h"

typedef struct LassoWord {
    size_t length, loop; /* position `loop` follows the last */
    bool (*has_atom)(const void *context, const Temporal *atom, size_t position); /* never a constant */
    const void *context;
} LassoWord;

/* The truth of the formula at each position. The caller frees it. */
bool *temporal_on_lasso(const Temporal *formula, const LassoWord *word);
