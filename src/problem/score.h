/* How good a plan is under `minimize`. */
#pragma once

#include "base/limits.h"
#include <stddef.h>
#include <stdint.h>

typedef int64_t Cost;
#define NO_COST_LIMIT INT64_MAX

/* The value of each objective, then the deadline, then zeros. Scores are compared in that order. */
typedef struct Score {
    Cost of[LIMIT_OBJECTIVES + 1];
} Score;

static inline int costs_compare(const Cost *a, const Cost *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    return 0;
}

static inline int score_compare(const Score *a, const Score *b) {
    return costs_compare(a->of, b->of, LIMIT_OBJECTIVES + 1);
}
