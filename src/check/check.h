/* Before an answer is shown, its traces are checked against the model and the formula by code that shares
 * nothing with the engines. Each check sets `result->fault` on a mismatch, and leaves the rest alone. */
#pragma once

#include "problem/result.h"

/* Checks that each trace on a machine is a run of it, lassos included, and then calls one of the below. */
void check_answer(const Problem *problem, size_t property, Result *result);

/* Only that the traces are runs, and are those that the verdict calls for. */
void check_shape(const Problem *problem, Result *result);
/* Only that the traces from index `first` on are runs. */
void check_runs(Result *result, size_t first);

/* QUESTION_HYPER on a finite model. */
void check_hyper(const Problem *problem, Result *result);
/* Its example and refutation, which the analysis has added from index `first` on. */
void check_example(const Problem *problem, Result *result, size_t first);
/* Every question on a symbolic model, and QUESTION_ALWAYS on any. */
void check_system(const Problem *problem, size_t property, Result *result);
void check_ctl(const Problem *problem, Result *result);
/* QUESTION_LTL and QUESTION_NEVER. */
void check_linear(const Problem *problem, Result *result);
