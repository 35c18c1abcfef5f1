/* The product as text: a location for each state, with the state's values in a comment. */
#include "model/network/export.h"

#include "model/network/network.h"

static void write_location(const Network *network, const Machine *machine, State state, GString *out) {
    const Step step = {.state = state};
    const bool initial = machine_value(machine, VAR_INITIAL, step);
    const char *separator = initial ? " : labels:" : "labels:";
    g_string_append_printf(out, "location:product:s%u{%s", state, initial ? "initial:" : "");
    for (guint l = 0; l < network->labels->len; l++) {
        if (!machine_value(machine, NET_FIRST_COLUMN + network->columns->len + l, step)) continue;
        g_string_append_printf(out, "%s%s", separator, (const char *)network->labels->pdata[l]);
        separator = ",";
    }
    g_string_append_printf(out, "} # %s\n", symbol_name((Symbol)machine_pos(machine, state)));
}

bool network_export(const Model *model, Budget *budget, GString *out) {
    const Network *network = network_of(model);
    const Machine *machine = model_machine(model, WHOLE_MODEL, budget);
    if (!machine) return false;
    const Variable *actions = signature_variable(network->signature, VAR_ACTION);
    g_string_append(out, "system:product\n\n");
    for (size_t a = 0; a + 1 < actions->symbol_count; a++) /* the last is `stay` */
        g_string_append_printf(out, "event:%s\n", symbol_name(actions->symbols[a]));
    g_string_append(out, "\nprocess:product\n");
    for (State state = 0; state < machine->state_count && !budget_stopped(budget); state++)
        write_location(network, machine, state, out);
    for (State state = 0; state < machine->state_count && !budget_stopped(budget); state++) {
        const LtsRow row = network_machine_row(machine, state);
        for (size_t e = 0; e < row.count; e++)
            g_string_append_printf(out, "edge:product:s%u:s%u:%s\n", state, row.at[e].target,
                                   symbol_name(network_action(network, row.at[e].action)->name));
    }
    return !budget_stopped(budget);
}
