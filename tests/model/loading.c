#include "model/loading.h"

#include <string.h>

static Model *read_text(const char *name, const char *text, Diagnostics *diagnostics) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    g_ptr_array_add(sources, source_new(scratch_path(name), text, strlen(text), diagnostics));
    return model_read_sources(sources, &(ReadOptions){0}, diagnostics);
}

Model *load_model(const char *name, const char *text) {
    g_auto(Diagnostics) diagnostics = {0};
    Model *model = read_text(name, text, &diagnostics);
    if (!model) fail_msg("%s", diagnostics.error);
    return model;
}

const Machine *machine_of(const Model *model, const char *agent, Variant variant) {
    Range range = {NO_AGENT, variant};
    for (size_t i = 0; agent && i < model->vocabulary.agent_count; i++)
        if (strcmp(model->vocabulary.agents[i], agent) == 0) range.agent = (int)i;
    assert_true(!agent || range.agent != NO_AGENT);
    return model_machine(model, range, NULL);
}

State state_named(const Machine *machine, const char *name) {
    char buffer[CELL_NAME_SIZE];
    for (State state = 0; state < machine->state_count; state++)
        if (strcmp(machine_state_name(machine, state, buffer), name) == 0) return state;
    fail_msg("no state is called %s", name);
    return 0;
}

const char *describe_moves(const Machine *machine, State state) {
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    g_autoptr(GString) text = g_string_new(NULL);
    char buffer[CELL_NAME_SIZE];
    for (size_t i = 0, count = machine_moves(machine, state, moves); i < count; i++) {
        const bool crashed =
            machine->grid && machine_value(machine, VAR_CRASHED, (Step){.state = moves[i].to});
        g_string_append_printf(text, "%s%s:%s%s", i ? " " : "", symbol_name(moves[i].action),
                               machine_state_name(machine, moves[i].to, buffer), crashed ? "!" : "");
    }
    return g_intern_string(text->str);
}

const char *moves_from(const Machine *machine, const char *state) {
    return describe_moves(machine, state_named(machine, state));
}

const char *describe_value(const Machine *machine, const char *variable, State state) {
    VariableId id;
    assert_true(signature_find(machine->signature, variable, &id));
    const Value value = machine_value(machine, id, (Step){.state = state});
    if (signature_variable(machine->signature, id)->sort.kind == SORT_SYMBOL)
        return symbol_name((Symbol)value);
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, value);
    return g_intern_string(text);
}

const char *describe_cells(const Machine *machine, const char *variable) {
    const Grid *grid = machine->grid;
    g_autoptr(GString) text = g_string_new(NULL);
    for (int row = 0; row < grid->height; row++) {
        if (row) g_string_append_c(text, '/');
        for (int x = 0; x < grid->width; x++) {
            const Cell cell = grid_cell(grid, x, grid_flip(grid, row));
            const bool marked = *describe_value(machine, variable, cell) == '1';
            g_string_append_c(text, marked ? '*' : machine->terrain->open[cell] ? '.' : '#');
        }
    }
    return g_intern_string(text->str);
}

void check_refusal(const char *error, const char *name, const Refusal *refusal) {
    g_autofree char *place = g_strdup_printf("%s:%s: error: ", name, refusal->place);
    if (!error || !strstr(error, place) || !strstr(error, refusal->message))
        fail_msg("%.300s\nshould give %s… %s\nbut gives %s", refusal->text, place, refusal->message,
                 error ? error : "no error");
}

void check_models_refused(const char *name, const Refusal *refusals, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_auto(Diagnostics) diagnostics = {0};
        g_autoptr(Model) model = read_text(name, refusals[i].text, &diagnostics);
        check_refusal(diagnostics.error, name, &refusals[i]);
        assert_null(model);
    }
}
