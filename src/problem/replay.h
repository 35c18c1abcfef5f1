/* Before an answer is shown, its traces are checked against the model and the formula by code that shares
 * nothing with the engines. Each check sets `result->fault` on a mismatch, and leaves the rest alone. */
#pragma once

#include "problem/result.h"

/* Checks that each trace on a machine is a run of it, lassos included, and then calls one of the below. */
void replay(const Problem *problem, size_t property, Result *result);

/* QUESTION_HYPER on a finite model. */
void replay_hyper(const Problem *problem, Result *result);
/* Every question on a symbolic model, and QUESTION_ALWAYS on any. */
void replay_system(const Problem *problem, size_t property, Result *result);
void replay_ctl(const Problem *problem, Result *result);
/* QUESTION_LTL and QUESTION_NEVER. */
void replay_linear(const Problem *problem, Result *result);
