/* A network's memory, and its face as a Model. */
#include "model/network/network.h"

#include "model/network/export.h"
#include <string.h>

static void free_process(void *data) {
    NetProcess *process = data;
    for (guint i = 0; i < process->locations->len; i++) g_array_unref(network_location(process, i)->edges);
    g_array_unref(process->locations);
    g_array_unref(process->edges);
    g_array_unref(process->triggers);
    g_hash_table_unref(process->uses);
}

static void free_network(Model *model) {
    Network *network = (Network *)model;
    machine_free(network->machine);
    for (guint i = 0; i < network->components->len; i++) {
        g_ptr_array_unref(network_component(network, i)->processes);
        g_ptr_array_unref(network_component(network, i)->variables);
    }
    GPtrArray *lists[] = {network->sources, network->processes, network->variables, network->events,
                          network->labels};
    GArray *tables[] = {network->rules, network->actions, network->components, network->columns};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_ptr_array_unref(lists[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) g_array_unref(tables[i]);
    g_hash_table_unref(network->joined);
    signature_free(network->signature);
    arena_free(network->arena);
    g_rec_mutex_clear(&network->lock);
    g_free(network);
}

static const Machine *whole_machine(const Model *model, G_GNUC_UNUSED Range range, Budget *budget) {
    Network *network = (Network *)model;
    g_rec_mutex_lock(&network->lock);
    if (!network->machine) network->machine = network_machine_new(network, budget);
    const Machine *machine = network->machine;
    g_rec_mutex_unlock(&network->lock);
    return machine;
}

Network *network_new(GPtrArray *sources) {
    static const ModelOps ops = {.machine = whole_machine, .free = free_network};
    Network *network = g_new(Network, 1);
    *network = (Network){
        .model = {.ops = &ops, .kind = MODEL_NETWORK},
        .arena = arena_new(),
        .sources = g_ptr_array_ref(sources),
        .processes = g_ptr_array_new_with_free_func(free_process),
        .variables = g_ptr_array_new(),
        .events = g_ptr_array_new(),
        .labels = g_ptr_array_new(),
        .joined = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref),
        .rules = g_array_new(false, false, sizeof(NetRule)),
        .actions = g_array_new(false, false, sizeof(NetAction)),
        .components = g_array_new(false, false, sizeof(NetComponent)),
        .columns = g_array_new(false, false, sizeof(NetColumn)),
        .signature = signature_new()};
    g_rec_mutex_init(&network->lock);
    return network;
}

NetProcess *network_add_process(Network *network, const char *name, Span at, uint32_t file) {
    NetProcess *process = ARENA_NEW(network->arena, NetProcess, 1);
    *process = (NetProcess){.name = name,
                            .at = at,
                            .file = file,
                            .locations = g_array_new(false, false, sizeof(NetLocation)),
                            .edges = g_array_new(false, false, sizeof(NetEdge)),
                            .uses = g_hash_table_new(NULL, NULL),
                            .triggers = g_array_sized_new(false, false, sizeof(LtsEdge), 1)};
    g_ptr_array_add(network->processes, process);
    return process;
}

NetLocation *network_add_location(NetProcess *process, const char *name) {
    const NetLocation location = {name, .edges = g_array_sized_new(false, false, sizeof(LtsEdge), 1)};
    g_array_append_val(process->locations, location);
    return network_location(process, process->locations->len - 1);
}

void network_add_rule(Network *network, const NetPart *parts, uint32_t count) {
    const NetRule rule = {arena_copy(network->arena, parts, count * sizeof *parts), .part_count = count};
    g_array_append_val(network->rules, rule);
}

bool network_finish(Network *network, Diagnostics *diagnostics) {
    if (!network_derive_actions(network, diagnostics) || !network_derive_components(network, diagnostics))
        return false;
    network_derive_names(network);
    return true;
}

bool network_fires(const NetAction *action, Symbol event) {
    for (size_t i = 0; i < action->event_count; i++)
        if (action->events[i] == event) return true;
    return false;
}

bool network_involves(const Network *network, const NetAction *action, uint32_t component) {
    for (size_t i = 0; action->rule && i < action->rule->part_count; i++)
        if (network_process(network, action->rule->parts[i].process)->component == component) return true;
    return false;
}

char *network_file_stem(const Network *network, uint32_t file) {
    char *stem = g_path_get_basename(((const Source *)network->sources->pdata[file])->name);
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem) *dot = '\0';
    return stem;
}

bool network_admits(const Model *network, bool is_never, Diagnostics *diagnostics) {
    const Span clock = network_of(network)->clock;
    return is_never || !clock.source ||
           diag_error(diagnostics, clock, "a network with clocks can only be checked with --never");
}

ModelStart network_start(const Model *network, Budget *budget) {
    g_autoptr(GPtrArray) components = network_unfold(network_of(network), budget);
    g_autoptr(Lts) product = lts_product(components, budget);
    for (guint i = 0; i < product->initial->len; i++)
        if (lts_row(product, g_array_index(product->initial, uint32_t, i)).count) return START_MOVES;
    if (budget_stopped(budget)) return START_MOVES;
    return product->initial->len ? START_STUCK : START_MISSING;
}

bool network_ran_clean(const Model *network, Diagnostics *diagnostics) {
    const Fault fault = network_of(network)->fault;
    return !fault.what || diag_error(diagnostics, fault.at, "%s in a run of the network", fault.what);
}
