/* Products of whole constants. */
#include "logic/hyper/resolve.h"

#define LARGEST_PRODUCT INT64_C(1000000000000000000)

Value resolve_product(Resolver *resolver, Use use, ValueResolver *resolve_factor) {
    Value product = 1;
    for (size_t i = 0; i < use.node->count && !resolver_failed(resolver); i++) {
        const Expr *factor = resolve_factor(resolver, use_arg(use, i));
        const Span at = use.node->args[i]->at;
        if (!expr_is_constant(factor) || factor->sort.kind != SORT_INT)
            diag_error(resolver->diagnostics, at,
                       "after a number, '*' multiplies: each factor must be a whole number that does not "
                       "depend on the run");
        else if (factor->digits || __builtin_mul_overflow(product, factor->value, &product) ||
                 product > LARGEST_PRODUCT || product < -LARGEST_PRODUCT)
            diag_error(resolver->diagnostics, at, "this product is larger than the limit of 10^18");
    }
    return resolver_failed(resolver) ? 0 : product;
}
