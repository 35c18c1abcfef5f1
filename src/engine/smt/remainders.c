#include "engine/smt/remainders.h"

#include <glib.h>

enum { MOST_REMAINDERS = 24 };

static void collect(Z3_context z3, Z3_ast term, GHashTable *seen, GPtrArray *remainders) {
    if (!Z3_is_app(z3, term) || !g_hash_table_add(seen, term)) return;
    Z3_app application = Z3_to_app(z3, term);
    for (unsigned i = 0; i < Z3_get_app_num_args(z3, application); i++)
        collect(z3, Z3_get_app_arg(z3, application, i), seen, remainders);
    if (Z3_get_decl_kind(z3, Z3_get_app_decl(z3, application)) == Z3_OP_MOD &&
        !Z3_is_numeral_ast(z3, Z3_get_app_arg(z3, application, 1)))
        g_ptr_array_add(remainders, application);
}

/* The case where the first dividend is the larger. */
static Z3_ast relation(Z3_context z3, Z3_app first, Z3_app second) {
    Z3_ast divisor = Z3_get_app_arg(z3, first, 1), zero = Z3_mk_int(z3, 0, Z3_get_sort(z3, divisor));
    Z3_ast gap = Z3_mk_sub(z3, 2, (Z3_ast[]){Z3_get_app_arg(z3, first, 0), Z3_get_app_arg(z3, second, 0)});
    Z3_ast near[] = {Z3_mk_eq(z3, divisor, Z3_get_app_arg(z3, second, 1)), Z3_mk_lt(z3, zero, gap),
                     Z3_mk_le(z3, gap, divisor)};
    Z3_ast equal = Z3_mk_eq(z3, Z3_app_to_ast(z3, first), Z3_app_to_ast(z3, second));
    return Z3_mk_implies(z3, Z3_mk_and(z3, G_N_ELEMENTS(near), near),
                         Z3_mk_eq(z3, equal, Z3_mk_eq(z3, gap, divisor)));
}

void remainders_relate(Z3_context z3, Z3_solver solver) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) remainders = g_ptr_array_new();
    Z3_ast_vector assertions = Z3_solver_get_assertions(z3, solver);
    Z3_ast_vector_inc_ref(z3, assertions);
    for (unsigned i = Z3_ast_vector_size(z3, assertions); i-- > 0;)
        collect(z3, Z3_ast_vector_get(z3, assertions, i), seen, remainders);
    Z3_ast_vector_dec_ref(z3, assertions);
    const size_t count = MIN(remainders->len, MOST_REMAINDERS);
    for (size_t i = 0; i < count * count; i++)
        if (i / count != i % count)
            Z3_solver_assert(z3, solver,
                             relation(z3, remainders->pdata[i / count], remainders->pdata[i % count]));
}
