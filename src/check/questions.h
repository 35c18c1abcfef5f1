/* The check of each kind of question. The verdict is known, and each trace on a machine is a run of it. */
#pragma once

#include "problem/result.h"

/* QUESTION_HYPER on a finite model. Each returns NULL or the fault. */
const char *hyper_shape_fault(const Problem *problem, const Result *result);
const char *hyper_fault(const Problem *problem, Result *result);
/* The first step by which a plan is seen to be done: its deadline at the latest. */
Time hyper_first_done(const Problem *problem, const Result *result);
const char *hyper_example_fault(const Problem *problem, Result *result);
/* Every question on a symbolic model, and QUESTION_ALWAYS on any. */
const char *system_fault(const Problem *problem, size_t property, Result *result);
const char *ctl_fault(const Problem *problem, Result *result);
/* QUESTION_LTL and QUESTION_NEVER. */
const char *linear_fault(const Problem *problem, Result *result);
