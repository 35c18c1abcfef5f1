/* PyTWTL's `!Ts` files. Nodes and edges may carry any attributes there, so unknown ones are passed over. */
#include "model/read/formats.h"
#include "model/read/graph_nodes.h"

static bool read_nodes(const GraphReader *reader, const Node *nodes) {
    if (!document_expect(reader->document, nodes, NODE_MAPPING, "nodes and their attributes")) return false;
    for (State state = 0; state < nodes->count; state++) {
        const Node *node = node_value(nodes, state);
        const Node *propositions = node_get(node, "prop");
        if (!graph_declare_state(reader, node_key(nodes, state)) ||
            (!node_is_null(node) &&
             !document_expect(reader->document, node, NODE_MAPPING, "{prop: …, position: …}")) ||
            (propositions && !graph_read_propositions(reader, state, propositions)))
            return false;
    }
    return true;
}

static bool read_edge(const GraphReader *reader, const Node *node, bool directed) {
    const Document *document = reader->document;
    if (node->kind != NODE_LIST || node->count < 2 || node->count > 3)
        return document_expected(document, node, "an edge, as [from, to, {duration: 1}]");
    const Node *duration = NULL;
    if (node->count == 3) {
        const Node *attributes = &node->items[2];
        if (!document_expect(document, attributes, NODE_MAPPING, "attributes, as {duration: 1}"))
            return false;
        duration = node_get(attributes, "duration");
        if (!duration && attributes->count && !document_require(document, attributes, "duration"))
            return false;
    }
    GraphEdge edge = {.may_wait = true};
    if (!graph_read_state(reader, &node->items[0], &edge.from) ||
        !graph_read_state(reader, &node->items[1], &edge.to) || !graph_read_edge(reader, edge, duration))
        return false;
    const GraphEdge back = {.from = edge.to, .to = edge.from, .may_wait = true};
    return directed || edge.from == edge.to || graph_read_edge(reader, back, duration);
}

static bool read_system(const GraphReader *reader) {
    enum { GRAPH, INIT, DIRECTED };
    static const char *const keys[] = {"graph", "init", "directed", "name", "multi", "final", "current"};
    const Document *document = reader->document;
    const Node *root = &document->root, *fields[G_N_ELEMENTS(keys)];
    bool directed = true;
    if (!document_fields(document, root, "a transition system", keys, G_N_ELEMENTS(keys), fields) ||
        !document_require(document, root, "graph") || !document_require(document, root, "init") ||
        (fields[DIRECTED] && !document_boolean(document, fields[DIRECTED], &directed)))
        return false;
    const Node *nodes = document_require(document, fields[GRAPH], "nodes");
    const Node *edges = document_require(document, fields[GRAPH], "edges");
    if (!nodes || !edges || !read_nodes(reader, nodes) || !graph_read_initial(reader, fields[INIT]) ||
        !document_expect(document, edges, NODE_LIST, "a list of edges"))
        return false;
    for (size_t i = 0; i < edges->count; i++)
        if (!read_edge(reader, &edges->items[i], directed)) return false;
    return graph_read_title(reader);
}

Model *pytwtl_read(const Document *document, G_GNUC_UNUSED GPtrArray *sources,
                   G_GNUC_UNUSED const ReadOptions *options) {
    g_autoptr(Graph) graph = graph_new();
    return read_system(&(GraphReader){document, graph}) ? graph_finish(g_steal_pointer(&graph)) : NULL;
}
