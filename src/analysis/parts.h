/* The parts of the analysis. Each adds its own fields to the result, or nothing if it runs out of effort. */
#pragma once

#include "problem/word.h"

/* How the traces shown meet the phases of `body`: the problem's own, or a relaxed one. */
void add_phases(const Problem *problem, const Formula *body, Result *result);
void add_differences(const Problem *problem, Result *result);

/* A formula as text that lives as long as the result. */
const char *formula_text(const Spec *spec, const Formula *formula, Result *result);
