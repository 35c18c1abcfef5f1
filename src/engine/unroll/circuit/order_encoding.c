#include "engine/unroll/circuit/order_encoding.h"

#include "base/bisection.h"
#include "base/compare.h"

OrderInt order_from_direct(Aig *aig, OrderValue *values, size_t count) {
    for (size_t i = count - 1; i > 0; i--)
        values[i].at_least = OR(aig, values[i].is, i + 1 < count ? values[i + 1].at_least : LIT_FALSE);
    values[0].at_least = LIT_TRUE;
    return (OrderInt){.count = count, .values = values};
}

OrderInt order_from_thresholds(Aig *aig, OrderValue *values, size_t count) {
    values[0].at_least = LIT_TRUE;
    for (size_t i = 0; i < count; i++)
        values[i].is =
            AND(aig, values[i].at_least, i + 1 < count ? lit_not(values[i + 1].at_least) : LIT_TRUE);
    return (OrderInt){.count = count, .values = values};
}

/* The least of its values that is `value` or more; one with false literals if there is none. */
static OrderValue ceiling(OrderInt number, Value value) {
    Bisection index = bisection_by_halves(0, (int64_t)number.count);
    while (bisection_is_open(&index)) {
        const int64_t middle = bisection_probe(&index);
        bisection_record(&index, middle, order_value(number, middle).value >= value);
    }
    return index.high < (int64_t)number.count ? order_value(number, index.high)
                                              : (OrderValue){.value = value};
}

static Lit at_least(OrderInt number, Value value) { return ceiling(number, value).at_least; }

static Lit exactly(OrderInt number, Value value) {
    const OrderValue found = ceiling(number, value);
    return found.value == value ? found.is : LIT_FALSE;
}

/* That each literal of the left number implies that of the right. */
static void add_implications(Aig *aig, LitVector *terms, OrderInt left, OrderInt right, bool by_thresholds) {
    for (size_t i = 0; i < left.count; i++) {
        const OrderValue own = order_value(left, i);
        lits_add(terms, by_thresholds ? OR(aig, lit_not(own.at_least), at_least(right, own.value))
                                      : OR(aig, lit_not(own.is), exactly(right, own.value)));
    }
}

Lit order_at_most(Aig *aig, OrderInt left, OrderInt right) {
    if (right.count == 1) return lit_not(at_least(left, order_value(right, 0).value + 1));
    g_auto(LitVector) terms = {0};
    add_implications(aig, &terms, left, right, true);
    return aig_and(aig, terms.items, terms.count);
}

Lit order_equal(Aig *aig, OrderInt left, OrderInt right, bool by_thresholds) {
    if (left.count == 1) return exactly(right, order_value(left, 0).value);
    if (right.count == 1) return exactly(left, order_value(right, 0).value);
    g_auto(LitVector) terms = {0};
    add_implications(aig, &terms, left, right, by_thresholds);
    add_implications(aig, &terms, right, left, by_thresholds);
    return aig_and(aig, terms.items, terms.count);
}

OrderInt order_capped(OrderInt number, Value most) {
    if (!number.values) return number;
    size_t first = 0, end = 1;
    for (; end < number.count && number.values[end - 1].value <= most &&
           number.values[end].at_least != LIT_FALSE;
         end++)
        if (number.values[end].at_least == LIT_TRUE) first = end;
    return (OrderInt){.count = end - first, .values = number.values + first};
}

/* Each of the `*count` values once, in rising order and with no literals yet. */
static OrderValue *domain_of(Aig *aig, Value *found, size_t *count) {
    qsort(found, *count, sizeof *found, compare_int64);
    size_t kept = 1;
    for (size_t i = 1; i < *count; i++)
        if (found[i] != found[kept - 1]) found[kept++] = found[i];
    OrderValue *values = ARENA_NEW(aig->arena, OrderValue, kept);
    for (size_t i = 0; i < kept; i++) values[i].value = found[i];
    *count = kept;
    return values;
}

OrderInt order_sum(Aig *aig, OrderInt left, OrderInt right) {
    if (left.count > right.count) return order_sum(aig, right, left);
    size_t count = 0;
    g_autofree Value *found = g_new(Value, left.count * right.count);
    for (size_t i = 0; i < left.count; i++)
        for (size_t j = 0; j < right.count; j++)
            found[count++] = order_value(left, i).value + order_value(right, j).value;
    OrderValue *sums = domain_of(aig, found, &count);
    g_autofree Lit *ways = g_new(Lit, left.count);
    for (OrderValue *sum = sums + 1; sum < sums + count; sum++) {
        for (size_t i = 0; i < left.count; i++) {
            const OrderValue part = order_value(left, i);
            ways[i] = AND(aig, part.at_least, at_least(right, sum->value - part.value));
        }
        sum->at_least = aig_or(aig, ways, left.count);
    }
    return order_from_thresholds(aig, sums, count);
}

OrderInt order_difference(Aig *aig, OrderInt left, OrderInt right) {
    OrderValue *negated = ARENA_NEW(aig->arena, OrderValue, right.count);
    for (size_t i = 0; i < right.count; i++) {
        const OrderValue mirror = order_value(right, right.count - 1 - i);
        negated[i] = (OrderValue){-mirror.value, mirror.is, lit_not(at_least(right, mirror.value + 1))};
    }
    return order_sum(aig, left, (OrderInt){.count = right.count, .values = negated});
}

OrderInt order_absolute(Aig *aig, OrderInt number) {
    size_t count = number.count;
    g_autofree Value *found = g_new(Value, count);
    for (size_t i = 0; i < count; i++) found[i] = ABS(order_value(number, i).value);
    OrderValue *sizes = domain_of(aig, found, &count);
    for (OrderValue *size = sizes + 1; size < sizes + count; size++)
        size->at_least = OR(aig, at_least(number, size->value), lit_not(at_least(number, 1 - size->value)));
    return order_from_thresholds(aig, sizes, count);
}
