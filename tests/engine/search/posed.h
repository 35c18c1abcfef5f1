/* A model and a formula from their texts, as a problem for an engine. */
#pragma once

#include "engine/search/search.h"

typedef struct Posed {
    Problem problem;
    Model *model;
    Source *source;
    Spec *spec;
    const Machine **machines;
} Posed;

/* Fails the test on bad input. */
Posed posed_new(const char *model_yaml, const char *formula);
void posed_clear(Posed *posed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Posed, posed_clear)

/* The caller frees the result. */
Result *posed_solve(const SearchRules *rules, const Problem *problem);
