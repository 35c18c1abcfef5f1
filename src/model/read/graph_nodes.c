#include "model/read/graph_nodes.h"

#include "base/limits.h"

bool graph_declare_state(const GraphReader *reader, const Node *name) {
    return document_text(reader->document, name, "a state's name") &&
           (graph_add_state(reader->graph, name->text) ||
            document_error(reader->document, name, "the state '%s' is repeated", name->text));
}

bool graph_read_state(const GraphReader *reader, const Node *name, State *state) {
    const Document *document = reader->document;
    if (!document_text(document, name, "a state's name")) return false;
    if (graph_find_state(reader->graph, name->text, state)) return true;
    size_t count;
    const char *const *known = graph_state_names(reader->graph, &count);
    return diag_unknown(document->diagnostics, document_span(document, name), "state", name->text, known,
                        count);
}

static size_t name_count(const Node *names) {
    return names->kind == NODE_SCALAR ? !node_is_null(names) : names->count;
}

static const Node *name_at(const Node *names, size_t index) {
    return names->kind == NODE_SCALAR ? names
           : names->kind == NODE_LIST ? &names->items[index]
                                      : node_key(names, index);
}

bool graph_read_initial(const GraphReader *reader, const Node *names) {
    for (size_t i = 0; i < name_count(names); i++) {
        State state;
        if (!graph_read_state(reader, name_at(names, i), &state)) return false;
        graph_set_initial(reader->graph, state);
    }
    return name_count(names) || document_error(reader->document, names, "there is no initial state");
}

static const char *describe(SortKind sort) {
    return sort == SORT_BOOL ? "true or false" : sort == SORT_INT ? "an integer" : "a symbol";
}

bool graph_read_value(const GraphReader *reader, State state, const Node *name, SortKind sort, Value value) {
    SortKind known;
    return document_text(reader->document, name, "the name of a proposition or value") &&
           (graph_set_value(reader->graph, state, name->text, sort, value, &known) ||
            document_error(reader->document, name, "'%s' is %s here, but %s in an earlier state", name->text,
                           describe(sort), describe(known)));
}

bool graph_read_propositions(const GraphReader *reader, State state, const Node *names) {
    for (size_t i = 0; i < name_count(names); i++)
        if (!graph_read_value(reader, state, name_at(names, i), SORT_BOOL, true)) return false;
    return true;
}

bool graph_read_edge(const GraphReader *reader, GraphEdge edge, const Node *duration) {
    int64_t steps = 1;
    if (duration && !document_integer(reader->document, duration, "a duration", 1, LIMIT_BOUND, &steps))
        return false;
    edge.duration = (size_t)steps;
    return graph_add_edge(reader->graph, edge) ||
           document_error(reader->document, duration, "the durations add more states than the limit of %d",
                          LIMIT_NODES);
}

bool graph_read_title(const GraphReader *reader) {
    const Node *title = node_get(&reader->document->root, "name");
    if (!title || node_is_null(title)) return true;
    if (!document_expect(reader->document, title, NODE_SCALAR, "a title")) return false;
    graph_set_title(reader->graph, title->text);
    return true;
}
