/* The meaning of a formula on given runs. It shares nothing with the engines, so that it can check them. */
#pragma once

#include "logic/hyper/formula.h"

/* Steps 0 to length - 1 of all the traces together. */
typedef struct Word {
    size_t length;
    bool (*holds)(const void *context, const Expr *state, size_t step);
    const void *context;
} Word;

/* The step at which `formula`, started at `start`, is done; NEVER if that is not within the word. */
Time formula_done(const Formula *formula, const Word *word, Time start);
