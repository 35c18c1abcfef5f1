/* Orders on residuals. Finishing sooner is not always better: `f * g` starts g when f is first done, ready or
 * not. So there are two, and the left side of `*` is held to the stricter one. */
#pragma once

#include "engine/progression/node.h"

typedef enum Order {
    NO_LATER,  /* done wherever the other is, and no later */
    SAME_STEP, /* done wherever the other is, at the same step */
    EQUAL,
} Order;

/* The order in which a part must stand for the whole to stand in `order`. */
Order order_of_part(const ResidualNode *node, size_t part, Order order);

/* The residual is done no later if the atom has the value `better` at more steps. With TRUTH_UNKNOWN, neither
 * value is sure to help. */
typedef void PolarityVisitor(void *context, const Atom *atom, Truth better);
/* Visits each atom for each way in which it occurs. */
void residual_each_polarity(const Residuals *store, Residual residual, PolarityVisitor *visit, void *context);
