/* ddctl's JSON: `states`, `init`, successors in `T`, propositions in `ap`, and a CTL formula in `ctlf`. */
#include "model/read/formats.h"
#include "model/read/graph_nodes.h"
#include <string.h>

static const Node *require(const Document *document, const char *key, NodeKind kind, const char *what) {
    const Node *node = document_require(document, &document->root, key);
    return node && document_expect(document, node, kind, what) ? node : NULL;
}

static bool read_successors(const GraphReader *reader, const Node *name, State *state) {
    const Node *successors = name + 1;
    if (!graph_read_state(reader, name, state) ||
        !document_expect(reader->document, successors, NODE_LIST, "a list of successors"))
        return false;
    for (size_t i = 0; i < successors->count; i++) {
        GraphEdge edge = {.from = *state};
        if (!graph_read_state(reader, &successors->items[i], &edge.to) ||
            !graph_read_edge(reader, edge, NULL))
            return false;
    }
    return true;
}

static bool read_relation(const GraphReader *reader, const Node *states, const Node *relation) {
    const Document *document = reader->document;
    g_autofree bool *listed = g_new0(bool, states->count);
    const Node *dead_end = NULL;
    size_t dead_ends = 0;
    for (size_t i = 0; i < relation->count; i++) {
        State state;
        if (!read_successors(reader, node_key(relation, i), &state)) return false;
        listed[state] = true;
        if (!node_value(relation, i)->count && !dead_ends++) dead_end = node_key(relation, i);
    }
    for (size_t i = 0; i < states->count; i++)
        if (!listed[i])
            return document_error(document, &states->items[i], "the state '%s' has no entry in 'T'",
                                  states->items[i].text);
    if (dead_end)
        diag_warning(document->diagnostics, document_span(document, dead_end),
                     "'%s' has no successor, so it repeats (%zu such state%s)", dead_end->text, dead_ends,
                     dead_ends > 1 ? "s" : "");
    return true;
}

static bool read_labels(const GraphReader *reader, const Node *labels) {
    for (size_t i = 0; i < labels->count; i++) {
        State state;
        if (!graph_read_state(reader, node_key(labels, i), &state) ||
            !document_expect(reader->document, node_value(labels, i), NODE_LIST, "a list of propositions") ||
            !graph_read_propositions(reader, state, node_value(labels, i)))
            return false;
    }
    return true;
}

/* The formula stays where it is in the file, unless escapes make its text differ from the file's. */
static bool read_formula(const GraphReader *reader, const Node *formula, GPtrArray *sources) {
    const Document *document = reader->document;
    if (!document_text(document, formula, "a CTL formula")) return false;
    Span span = document_span(document, formula);
    span.offset += formula->style == STYLE_QUOTED && span.offset < span.source->length;
    span.length = formula->count;
    if (strncmp(span.source->text + span.offset, formula->text, formula->count) != 0) {
        g_autofree char *name = g_strdup_printf("%s (ctlf)", span.source->name);
        Source *text = source_new(name, formula->text, formula->count, document->diagnostics);
        if (!text) return false;
        g_ptr_array_add(sources, text);
        span = span_at(text, 0, text->length);
    }
    graph_set_ctl(reader->graph, span, sources);
    return true;
}

static bool read_structure(const GraphReader *reader, GPtrArray *sources) {
    const Document *document = reader->document;
    const Node *states = require(document, "states", NODE_LIST, "a list of states");
    const Node *initial = require(document, "init", NODE_LIST, "a list of initial states");
    const Node *relation = require(document, "T", NODE_MAPPING, "states and their successors");
    const Node *labels = require(document, "ap", NODE_MAPPING, "states and their propositions");
    const Node *formula = node_get(&document->root, "ctlf");
    if (!states || !initial || !relation || !labels) return false;
    for (size_t i = 0; i < states->count; i++)
        if (!graph_declare_state(reader, &states->items[i])) return false;
    return graph_read_initial(reader, initial) && read_relation(reader, states, relation) &&
           read_labels(reader, labels) &&
           (!formula || node_is_null(formula) || read_formula(reader, formula, sources));
}

Model *kripke_read(const Document *document, GPtrArray *sources, G_GNUC_UNUSED const ReadOptions *options) {
    g_auto(GraphReader) reader = graph_reader_start(document);
    return read_structure(&reader, sources) ? graph_reader_finish(&reader) : NULL;
}
