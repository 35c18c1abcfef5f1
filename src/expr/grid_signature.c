#include "expr/grid_signature.h"

Signature *grid_signature_new(const Symbol *actions, size_t action_count) {
    const Variable builtins[] = {
        [VAR_POS] = {.name = "pos", .sort = SORT(SORT_CELL)},
        [VAR_ACTION] = {.name = "action",
                        .sort = SORT(SORT_SYMBOL),
                        .symbols = actions,
                        .symbol_count = action_count},
        [VAR_INITIAL] = {.name = "initial", .sort = SORT(SORT_BOOL)},
        [VAR_ORIGIN] = {.sort = SORT(SORT_INT)},
        [VAR_DESTINATION] = {.sort = SORT(SORT_INT)},
        [VAR_PASSAGE] = {.sort = SORT(SORT_INT)},
        [VAR_X] = {.name = "x", .sort = SORT(SORT_INT)},
        [VAR_Y] = {.name = "y", .sort = SORT(SORT_INT)},
        [VAR_CRASHED] = {.name = "crashed", .sort = SORT(SORT_BOOL)},
    };
    Signature *signature = signature_new();
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++) signature_add(signature, builtins[i]);
    signature_alias(signature, "A", VAR_ACTION);
    signature_alias(signature, "O", VAR_Y);
    signature_alias(signature, "I", VAR_INITIAL);
    return signature;
}
