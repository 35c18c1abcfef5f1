/* A model and a formula that are drawn from a grammar, and walks that are drawn on a model. */
#pragma once

#include "engine/search/grammar.h"
#include "engine/search/solving.h"
#include "support/support.h"

typedef struct Case {
    char *model, *formula;
    Job *job;
    Problem problem;
    GRand *random;
} Case;

/* `depth` is the formula's. */
Case case_draw(const Rule *rules, const char *model_rule, const char *formula_rule, int depth, guint32 seed);
void case_clear(Case *drawn);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Case, case_clear)

#define REQUIRE(drawn, condition)                                                                            \
    do {                                                                                                     \
        if (!(condition)) fail_msg("%s:\n%s\n%s", #condition, (drawn).model, (drawn).formula);               \
    } while (0)

void draw_walk(const Machine *machine, State state, GRand *random, Step *walk, size_t length);
/* It follows such a walk from the first initial state, and then stays. The caller frees it. */
Machine *random_walker(const Machine *machine, GRand *random, size_t length);
