#include "model/machine.h"

bool machine_abstraction_keeps(const Machine *machine, const Expr *expr) {
    if (!machine->abstraction) return true;
    while (machine->base) machine = machine->base;
    g_autoptr(GPtrArray) parts = expr_parts(expr);
    for (guint i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        if (part->op == EXPR_VAR && !machine->ops->keeps(machine, part->variable)) return false;
    }
    return true;
}
