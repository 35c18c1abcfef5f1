/* Seeded random models and formulas, as the text that a user would write. */
#pragma once

#include "model/machine.h"

typedef enum CaseSize {
    CASE_SMALL, /* brute force can take most of them */
    CASE_LARGE,
} CaseSize;

typedef struct RandomCase {
    GString *model, *formula;
} RandomCase;

typedef RandomCase CaseDrawer(GRand *random, CaseSize size);

RandomCase random_case(GRand *random, CaseSize size);
/* The same with one `knows` or more in the formula. */
RandomCase random_case_with_knows(GRand *random, CaseSize size);
void random_case_clear(RandomCase *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RandomCase, random_case_clear)

/* A log of a random walk of the machine, for --given or --begin. The caller frees it. */
char *random_plan(GRand *random, const Machine *machine, int most_steps);
