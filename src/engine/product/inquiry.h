/* What the product and assume engines share: each component is reduced to what the question and the other
 * components can see, a method works on those, and its counterexample is lifted to a run of the network. */
#pragma once

#include "engine/product/events.h"
#include "problem/result.h"

typedef struct Inquiry {
    const Problem *problem;
    const Network *network;
    Budget *budget;
    Result *result;
    uint32_t action_count;

    /* The question: a formula, or else that no `named` action is ever taken. */
    const Temporal *formula;
    bool *named;   /* by action: whether the question speaks of it */
    bool is_aside; /* it is the question about faults, not the user's */

    bool is_spent; /* the problem's effort is used up: only a counterexample still counts */

    GPtrArray *components;      /* as the files define them */
    GPtrArray *views, *reduced; /* by component, after inquiry_reduce(); a huge component is left as it is */
    GPtrArray *owned;
    Schedule *counterexample; /* from the method, over the actions of the reduced components */
} Inquiry;

/* VERDICT_VIOLATED comes with a counterexample. The caller discards any verdict if the budget stopped. */
typedef Verdict InquiryMethod(Inquiry *inquiry);

/* Hides or merges a component's own actions, but for those that are `kept`. */
void inquiry_reduce(Inquiry *inquiry, const bool *kept);
/* The product of the parts, cut where the effort runs out. */
Lts *inquiry_compose(const Inquiry *inquiry, const GPtrArray *parts);
/* Counts the work that was done on a product of that many parts. */
void inquiry_charge(Inquiry *inquiry, const Lts *product, size_t part_count);
/* Replaces the counterexample by its lifting. If that fails, none is left. */
void inquiry_lift(Inquiry *inquiry, Lts *lts, const uint32_t *view, bool record);

const char *inquiry_refuses(const Problem *problem);
void inquiry_answer(const Problem *problem, InquiryMethod *method, Result *result);
