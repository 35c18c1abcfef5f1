#include "model/network/names.h"

#include <string.h>

typedef struct Namer {
    Network *network;
    GHashTable *declared; /* name -> how often */
} Namer;

static void count_name(const Namer *namer, const char *name) {
    const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(namer->declared, name));
    g_hash_table_insert(namer->declared, (void *)name, GUINT_TO_POINTER(count + 1));
}

/* Adds a variable to the signature, with a number after its name if that is taken. */
static const char *add_value(const Network *network, Variable variable) {
    const char *wanted = variable.name;
    g_autoptr(GString) name = g_string_new(wanted);
    VariableId id;
    for (unsigned n = 2; signature_find(network->signature, name->str, &id); n++)
        g_string_printf(name, "%s_%u", wanted, n);
    variable.name = name->str;
    return signature_variable(network->signature, signature_add(network->signature, variable))->name;
}

static char *qualified(const Namer *namer, const char *name, uint32_t file) {
    if (GPOINTER_TO_UINT(g_hash_table_lookup(namer->declared, name)) == 1) return g_strdup(name);
    g_autofree char *stem = network_file_stem(namer->network, file);
    return g_strconcat(g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'), "_", name, NULL);
}

static void add_process(const Namer *namer, const NetProcess *process) {
    Network *network = namer->network;
    const guint count = process->locations->len;
    g_autofree char *name = qualified(namer, process->name, process->file);
    g_autofree Symbol *locations = g_new(Symbol, count);
    for (guint l = 0; l < count; l++) locations[l] = symbol_intern(network_location(process, l)->name);
    const Variable variable = {name, SORT(SORT_SYMBOL), locations, .symbol_count = count};
    const NetColumn column = {add_value(network, variable), .process = process};
    g_array_append_val(network->columns, column);
    NetComponent *component = network_component(network, process->component);
    if (!component->name) component->name = column.name;
}

static void add_variable(const Namer *namer, const NetVariable *variable) {
    if (variable->is_clock && variable->component == NET_NOBODY) return;
    g_autofree char *base = qualified(namer, variable->name, variable->file);
    const ValueRange *range =
        arena_copy(namer->network->arena, &(ValueRange){variable->min, variable->max}, sizeof *range);
    for (uint32_t i = 0; i < variable->size; i++) {
        g_autofree char *name = variable->size > 1 ? g_strdup_printf("%s_%u", base, i) : g_strdup(base);
        const NetColumn column = {
            add_value(namer->network, (Variable){name, .sort = SORT(SORT_INT), .range = range}),
            .variable = variable, .element = i};
        g_array_append_val(namer->network->columns, column);
    }
}

static void list_once(GArray *list, GHashTable *seen, Symbol symbol) {
    if (symbol && g_hash_table_add(seen, GUINT_TO_POINTER(symbol))) g_array_append_val(list, symbol);
}

/* The values of `action`. An event that fires only under a joined name is none. */
static GArray *action_names(const Network *network) {
    GArray *names = g_array_new(false, false, sizeof(Symbol));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint a = 0; a < network->actions->len; a++)
        list_once(names, seen, network_action(network, a)->name);
    for (guint a = 0; a < network->actions->len; a++)
        for (size_t i = 0; i < network_action(network, a)->event_count; i++)
            g_hash_table_add(seen, GUINT_TO_POINTER(network_action(network, a)->events[i]));
    for (guint e = 0; e < network->events->len; e++)
        list_once(names, seen, symbol_intern(network->events->pdata[e]));
    const Symbol stay = symbol_intern("stay");
    return g_array_append_val(names, stay);
}

static void add_builtins(const Network *network) {
    g_autoptr(GArray) actions = action_names(network);
    signature_add(network->signature, (Variable){"pos", .sort = SORT(SORT_SYMBOL)});
    signature_add(network->signature, (Variable){"action", SORT(SORT_SYMBOL), (Symbol *)(void *)actions->data,
                                                 .symbol_count = actions->len});
    signature_add(network->signature, (Variable){"initial", .sort = SORT(SORT_BOOL)});
    for (VariableId id = VAR_ORIGIN; id <= VAR_PASSAGE; id++)
        signature_add(network->signature, (Variable){.sort = SORT(SORT_INT)});
}

static void fill_model(Network *network) {
    ShownValue *shown = ARENA_NEW(network->arena, ShownValue, network->columns->len);
    for (guint c = 0; c < network->columns->len; c++)
        shown[c] = (ShownValue){g_array_index(network->columns, NetColumn, c).name, NET_FIRST_COLUMN + c};
    network->model.shown = shown;
    network->model.shown_count = network->columns->len;
    network->model.vocabulary = (Vocabulary){.signature = network->signature,
                                             .events = (const char *const *)network->events->pdata,
                                             .event_count = network->events->len};
}

void network_derive_names(Network *network) {
    g_autoptr(GHashTable) declared = g_hash_table_new(g_str_hash, g_str_equal);
    const Namer namer = {network, declared};
    add_builtins(network);
    size_t builtin_count;
    const char *const *names = signature_names(network->signature, &builtin_count);
    for (size_t i = 0; i < builtin_count; i++) count_name(&namer, names[i]);
    for (guint l = 0; l < network->labels->len; l++) count_name(&namer, network->labels->pdata[l]);
    for (guint p = 0; p < network->processes->len; p++) count_name(&namer, network_process(network, p)->name);
    for (guint v = 0; v < network->variables->len; v++)
        count_name(&namer, ((const NetVariable *)network->variables->pdata[v])->name);

    for (guint p = 0; p < network->processes->len; p++) add_process(&namer, network_process(network, p));
    for (guint v = 0; v < network->variables->len; v++) add_variable(&namer, network->variables->pdata[v]);
    for (guint l = 0; l < network->labels->len; l++)
        add_value(network, (Variable){network->labels->pdata[l], .sort = SORT(SORT_BOOL)});
    fill_model(network);
}
