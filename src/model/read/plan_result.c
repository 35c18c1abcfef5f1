#include "model/read/plan_result.h"

#include "model/read/plan_values.h"
#include "model/read/saved_result.h"

/* Leaves `text` NULL if the step lacks the key. */
static bool read_name(const Document *document, Arena *arena, const Node *step, const char *key,
                      const char **text) {
    const Node *node = node_get(step, key);
    if (!node || node_is_null(node)) return true;
    if (!document_text(document, node, "a name")) return false;
    *text = arena_text(arena, node->text, node->count);
    return true;
}

static bool read_step(const PlanReader *reader, const Document *document, Plan *plan, const Node *node) {
    PlanStep step = {.line = node->line, .column = node->column};
    const Node *x = node_get(node, "x"), *y = node_get(node, "y");
    if (!read_name(document, reader->file->arena, node, "state", &step.state) ||
        !read_name(document, reader->file->arena, node, "action", &step.action))
        return false;
    if (x && y) {
        step.coordinates = COORDINATES_RESULT;
        if (!document_real(document, x, "a number", &step.x) ||
            !document_real(document, y, "a number", &step.y))
            return false;
    }
    if (!step.state && !step.coordinates)
        return document_expected(document, node, "a step with 'state', or 'x' and 'y'");
    return result_read_values(reader, document, node_get(node, "values"), &step) &&
           plan_reader_add_row(reader, plan, step);
}

static bool read_trace(PlanReader *reader, const Document *document, const Node *trace,
                       const char *property) {
    const char *name = node_get_text(trace, "name");
    g_autoptr(GString) label = g_string_new(NULL);
    if (property) g_string_printf(label, "property %s, ", property);
    if (name)
        g_string_append_printf(label, "trace %s", name);
    else
        g_string_append_printf(label, "trace number %u", reader->plans->len + 1);
    const bool is_of_agent =
        reader->choice == RUNS_OF_AGENT && g_strcmp0(node_get_text(trace, "agent"), reader->trace) == 0;
    Plan *plan = plan_reader_add(reader, label->str, is_of_agent || g_strcmp0(name, reader->trace) == 0);
    const Node *steps = document_require(document, trace, "steps");
    if (!steps || !document_expect(document, steps, NODE_LIST, "a list of steps")) return false;
    for (size_t i = 0; i < steps->count; i++)
        if (!read_step(reader, document, plan, &steps->items[i])) return false;
    return true;
}

static bool read_traces(PlanReader *reader, const Document *document, const Node *result) {
    const Node *traces = node_get(result, "traces");
    for (size_t i = 0; i < node_length(traces); i++)
        if (!read_trace(reader, document, &traces->items[i], node_get_text(result, "name"))) return false;
    return true;
}

bool plans_read_result(PlanReader *reader) {
    g_autoptr(Document) document = document_parse(reader->file->source, reader->diagnostics);
    if (!document) return false;
    size_t count;
    const Node *results = saved_results(document, &count);
    for (size_t i = 0; i < count; i++)
        if (!read_traces(reader, document, &results[i])) return false;
    reader->file->is_ours = node_get(&document->root, "verdict");
    return reader->plans->len || document_error(document, &document->root, "this result has no traces");
}
