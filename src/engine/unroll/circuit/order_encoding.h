/* Integers in the order encoding (Tamura, Taga, Kitagawa and Banbara, 2009), beside the direct encoding: each
 * possible value has a literal for "at least this" and one for "exactly this". */
#pragma once

#include "engine/unroll/circuit/aig.h"

typedef struct OrderValue {
    Value value;
    Lit is, at_least;
} OrderValue;

typedef struct OrderInt {
    size_t count;
    const OrderValue *values; /* in rising order, in the graph's arena; NULL for a constant */
    Value constant;
} OrderInt;

static inline OrderInt order_constant(Value value) { return (OrderInt){.count = 1, .constant = value}; }

static inline OrderValue order_value(OrderInt number, size_t index) {
    return number.values ? number.values[index] : (OrderValue){number.constant, LIT_TRUE, LIT_TRUE};
}

/* Each takes rising values in the graph's arena that have one of their literals, and fills in the other. */
OrderInt order_from_direct(Aig *aig, OrderValue *values, size_t count);
OrderInt order_from_thresholds(Aig *aig, OrderValue *values, size_t count);

Lit order_at_most(Aig *aig, OrderInt left, OrderInt right);
/* Thresholds suit coordinates, and the direct literals suit symbols. */
Lit order_equal(Aig *aig, OrderInt left, OrderInt right, bool by_thresholds);
/* Without the values that its constant literals rule out, and with all above `most` as one. Only the
 * thresholds keep their meaning. */
OrderInt order_capped(OrderInt number, Value most);
OrderInt order_sum(Aig *aig, OrderInt left, OrderInt right);
OrderInt order_difference(Aig *aig, OrderInt left, OrderInt right);
OrderInt order_absolute(Aig *aig, OrderInt number);
