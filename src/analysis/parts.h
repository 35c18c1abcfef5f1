/* The parts of the analysis. Each adds its own fields to the result, or nothing if the effort runs out. */
#pragma once

#include "analysis/inquiry.h"

/* Whether the premise can be true at all, beside the witness if there is one. */
void add_vacuity(Inquiry *inquiry);
void add_always_vacuity(Inquiry *inquiry);
/* For LTL on a network. */
void add_fairness_vacuity(Inquiry *inquiry);
/* For a formula that holds on a finite model, where an inner trace meets or avoids an outer one. */
void add_foresight_note(const Problem *problem, Result *result);
/* For a formula that holds: runs that satisfy `body`, and its premise if that is not NULL. */
void add_example(Inquiry *inquiry, const Formula *body, const Formula *premise);
/* For a universal formula that holds, where a `knows` speaks of a given plan: the plan, so that it has
 * beliefs. */
void add_given_example(Inquiry *inquiry);
/* For a violated formula with a `forall`: an example and its refutation, or else why there is none. */
void add_attempt(Inquiry *inquiry);
/* The first phase of `goal` that cannot be met, given that no runs satisfy it together. */
void add_shortfall(Inquiry *inquiry, const Formula *goal);
void add_leak(Inquiry *inquiry);
/* Returns the relaxed body, or NULL if it found none that holds. */
const Formula *add_relaxation(Inquiry *inquiry);

/* How the traces shown meet the phases of `body`: the problem's own, or a relaxed one. */
void add_phases(const Inquiry *inquiry, const Formula *body);
/* After the phases. */
void add_shares(const Problem *problem, Result *result);
void add_differences(const Problem *problem, Result *result);
