/* A graph's YAML: `states` with their values, `initial` and `edges`. */
#include "base/limits.h"
#include "model/read/formats.h"
#include "model/read/graph_nodes.h"
#include "model/read/text.h"

static bool read_value(const GraphReader *reader, State state, const Node *name) {
    const Node *node = name + 1;
    bool truth;
    int64_t number;
    double real;
    if (node_is_boolean(node, &truth)) return graph_read_value(reader, state, name, SORT_BOOL, truth);
    if (node_is_integer(node, &number)) return graph_read_value(reader, state, name, SORT_INT, number);
    if (node->kind != NODE_SCALAR || (node->style == STYLE_PLAIN &&
                                      (!node->count || text_to_real((Text){node->text, node->count}, &real))))
        return document_expected(reader->document, node,
                                 "true, false, an integer of up to 18 digits, or a symbol");
    return graph_read_value(reader, state, name, SORT_SYMBOL, symbol_intern(node->text));
}

static bool read_state(const GraphReader *reader, State state, const Node *name) {
    const Node *values = name + 1;
    if (!graph_declare_state(reader, name)) return false;
    if (values->kind == NODE_SCALAR && !node_is_null(values))
        return document_expected(reader->document, values,
                                 "propositions, as [safe], or values, as {output: 3}");
    if (values->kind != NODE_MAPPING) return graph_read_propositions(reader, state, values);
    for (size_t i = 0; i < values->count; i++)
        if (!read_value(reader, state, node_key(values, i))) return false;
    return true;
}

static bool read_states(const GraphReader *reader, const Node *states) {
    if (!document_expect(reader->document, states, NODE_MAPPING,
                         "states and their values, as {idle: [safe]}"))
        return false;
    for (State state = 0; state < states->count; state++)
        if (!read_state(reader, state, node_key(states, state))) return false;
    State lacking;
    const char *missing = graph_find_missing_value(reader->graph, &lacking);
    return !missing || document_error(reader->document, node_key(states, lacking),
                                      "this state has no '%s'; only a proposition may be left out", missing);
}

/* A cost that an edge leaves out is 0, so a second spelling would make the edge free. */
static bool check_letter_case(const GraphReader *reader, const Node *name, GPtrArray *known) {
    for (guint i = 0; i < known->len; i++) {
        const Node *other = known->pdata[i];
        if (g_ascii_strcasecmp(name->text, other->text) != 0) continue;
        return strcmp(name->text, other->text) == 0 ||
               document_error(reader->document, name,
                              "the cost '%s' differs from '%s' on line %u only in letter case; spell them "
                              "alike, or rename one",
                              name->text, other->text, other->line);
    }
    g_ptr_array_add(known, (void *)name);
    return true;
}

static bool declare_costs(const GraphReader *reader, const Node *costs, GPtrArray *known) {
    static const char *const reserved[] = {"pos", "action", "initial", NULL};
    const Document *document = reader->document;
    if (!document_expect(document, costs, NODE_MAPPING, "costs and their amounts, as {energy: 3}"))
        return false;
    for (size_t i = 0; i < costs->count; i++) {
        const Node *name = node_key(costs, i);
        if (!document_text(document, name, "a cost's name") || !check_letter_case(reader, name, known))
            return false;
        if (g_strv_contains(reserved, name->text) || !graph_declare_cost(reader->graph, name->text))
            return document_error(document, name, "the states have '%s'; choose another name for the cost",
                                  name->text);
        if (graph_cost_count(reader->graph) > LIMIT_ROBOT_VARIABLES)
            return document_error(document, name, "more costs than the limit of %d", LIMIT_ROBOT_VARIABLES);
    }
    return true;
}

static bool declare_all_costs(const GraphReader *reader, const Node *edges) {
    g_autoptr(TypoFinder) typos = typos_new("cost");
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (uint32_t edge = 0; edge < node_length(edges); edge++) {
        const Node *costs = node_get_given(&edges->items[edge], "costs");
        if (costs && !declare_costs(reader, costs, known)) return false;
        for (size_t i = 0; costs && i < costs->count; i++) typos_add(typos, edge, node_key(costs, i));
    }
    typos_warn(typos, reader->document);
    return true;
}

static bool read_costs(const GraphReader *reader, const Node *costs, Value *amounts) {
    for (size_t i = 0; costs && i < costs->count; i++)
        if (!document_integer(reader->document, node_value(costs, i), "a whole number", 0, LIMIT_STEP_COST,
                              &amounts[graph_cost_index(reader->graph, node_key(costs, i)->text)]))
            return false;
    return true;
}

static bool read_edge(const GraphReader *reader, const Node *node) {
    enum { FROM, TO, ACTION, DURATION, COSTS, KEY_COUNT };
    static const char *const keys[KEY_COUNT] = {"from", "to", "action", "duration", "costs"};
    const Document *document = reader->document;
    const Node *fields[KEY_COUNT] = {NULL};
    if (node->kind == NODE_LIST && node->count == 2) {
        fields[FROM] = &node->items[0];
        fields[TO] = &node->items[1];
    } else if (!document_fields(document, node, "an edge, as [from, to] or {from: …, to: …}", keys, KEY_COUNT,
                                fields) ||
               !document_require(document, node, "from") || !document_require(document, node, "to")) {
        return false;
    }
    Value amounts[LIMIT_ROBOT_VARIABLES] = {0};
    GraphEdge edge = {.costs = amounts};
    return read_costs(reader, fields[COSTS], amounts) && graph_read_state(reader, fields[FROM], &edge.from) &&
           graph_read_state(reader, fields[TO], &edge.to) &&
           (!fields[ACTION] || (edge.action = document_text(document, fields[ACTION], "an action's name"))) &&
           graph_read_edge(reader, edge, fields[DURATION]) &&
           (!graph_has_ambiguous_cost(reader->graph) ||
            document_error(document, node,
                           "an earlier edge joins the same states with the same action, at another cost; "
                           "give each its own 'action'"));
}

static bool read_graph(const GraphReader *reader) {
    enum { STATES, INITIAL, EDGES, NAME, STEP, KEY_COUNT };
    static const char *const keys[KEY_COUNT] = {"states", "initial", "edges", "name", "step"};
    const Document *document = reader->document;
    const Node *root = &document->root, *fields[KEY_COUNT];
    if (!document_fields(document, root, "a graph", keys, KEY_COUNT, fields) ||
        !document_require(document, root, "states") || !document_require(document, root, "initial") ||
        !read_states(reader, fields[STATES]) || !graph_read_initial(reader, fields[INITIAL]) ||
        (fields[EDGES] && !document_expect(document, fields[EDGES], NODE_LIST, "a list of edges")) ||
        !declare_all_costs(reader, fields[EDGES]))
        return false;
    for (size_t i = 0; fields[EDGES] && i < fields[EDGES]->count; i++)
        if (!read_edge(reader, &fields[EDGES]->items[i])) return false;
    double seconds = 0;
    if (fields[STEP] && !document_seconds(document, fields[STEP], &seconds)) return false;
    graph_set_step(reader->graph, seconds);
    return graph_read_title(reader);
}

Model *graph_yaml_read(const Document *document, G_GNUC_UNUSED GPtrArray *sources,
                       G_GNUC_UNUSED const ReadOptions *options) {
    g_auto(GraphReader) reader = graph_reader_start(document);
    return read_graph(&reader) ? graph_reader_finish(&reader) : NULL;
}
