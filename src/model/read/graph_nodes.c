#include "model/read/graph_nodes.h"

#include "base/limits.h"
#include "model/read/text.h"
#include <math.h>

GraphReader graph_reader_start(const Document *document) {
    return (GraphReader){document, graph_new(), typos_new("proposition")};
}

Model *graph_reader_finish(GraphReader *reader) {
    typos_warn(reader->typos, reader->document);
    return graph_finish(g_steal_pointer(&reader->graph));
}

void graph_reader_clear(GraphReader *reader) {
    graph_free(reader->graph);
    typos_free(reader->typos);
}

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
    if (!document_text(reader->document, name, "the name of a proposition or value")) return false;
    if (sort == SORT_BOOL) typos_add(reader->typos, state, name);
    return graph_set_value(reader->graph, state, name->text, sort, value, &known) ||
           document_error(reader->document, name, "'%s' is %s here, but %s in an earlier state", name->text,
                          describe(sort), describe(known));
}

bool graph_read_propositions(const GraphReader *reader, State state, const Node *names) {
    for (size_t i = 0; i < name_count(names); i++)
        if (!graph_read_value(reader, state, name_at(names, i), SORT_BOOL, true)) return false;
    return true;
}

/* Python may write a whole number as 2.0. */
static bool is_duration(const Node *node, double *steps) {
    return node->kind == NODE_SCALAR && text_to_real((Text){node->text, node->count}, steps) && *steps >= 1 &&
           *steps <= LIMIT_BOUND && *steps == floor(*steps);
}

bool graph_read_edge(const GraphReader *reader, GraphEdge edge, const Node *duration) {
    double steps = 1;
    if (duration && !is_duration(duration, &steps)) {
        g_autofree char *what = g_strdup_printf("a duration from 1 to %d, in whole steps", LIMIT_BOUND);
        return document_expected(reader->document, duration, what);
    }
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
