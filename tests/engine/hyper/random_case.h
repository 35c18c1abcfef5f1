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
/* On a grid whose robots have variables and costs. Some have `knows`. */
RandomCase random_case_with_robots(GRand *random, CaseSize size);
/* The model has the cost `effort`, and the formula that many objectives. A few have a `knows`. */
RandomCase random_case_with_costs(GRand *random, CaseSize size, int objective_count);
void random_case_clear(RandomCase *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RandomCase, random_case_clear)

/* A log of a random walk of the machine, for --given or --begin. The caller frees it. */
char *random_plan(GRand *random, const Machine *machine, int most_steps);
