#include "model/resource.h"

size_t machine_resource_count(G_GNUC_UNUSED const Machine *machine) { return 0; }

MachineResource machine_resource(G_GNUC_UNUSED const Machine *machine, G_GNUC_UNUSED size_t index) {
    g_assert_not_reached();
}

uint32_t resource_level(G_GNUC_UNUSED const Machine *machine, G_GNUC_UNUSED size_t index,
                        G_GNUC_UNUSED State state) {
    g_assert_not_reached();
}

State resource_with_level(G_GNUC_UNUSED const Machine *machine, G_GNUC_UNUSED size_t index,
                          G_GNUC_UNUSED State state, G_GNUC_UNUSED uint32_t level) {
    g_assert_not_reached();
}

uint32_t resource_needed(G_GNUC_UNUSED const Machine *machine, G_GNUC_UNUSED size_t index,
                         G_GNUC_UNUSED Step step, G_GNUC_UNUSED uint32_t level_after) {
    g_assert_not_reached();
}

bool machine_reads(const Machine *machine, const Expr *expr, VariableId variable) {
    for (size_t i = 0; i < expr->count; i++)
        if (machine_reads(machine, expr->args[i], variable)) return true;
    return expr->op == EXPR_VAR && expr->variable == variable;
}
