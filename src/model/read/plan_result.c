/* A plan from the JSON of a result. */
#include "model/read/document.h"
#include "model/read/plan_formats.h"
#include <string.h>

/* Keeps the first trace in `first`, and returns the one with that name. */
static const Node *find_among(const Node *result, const char *name, const Node **first) {
    const Node *traces = node_get(result, "traces");
    for (size_t i = 0; traces && traces->kind == NODE_LIST && i < traces->count; i++) {
        const Node *trace = &traces->items[i], *called = node_get(trace, "name");
        if (!*first) *first = trace;
        if (called && called->kind == NODE_SCALAR && strcmp(called->text, name) == 0) return trace;
    }
    return NULL;
}

static const Node *find_trace(const Document *document, const char *name) {
    const Node *first = NULL, *found = find_among(&document->root, name, &first);
    const Node *properties = node_get(&document->root, "properties");
    for (size_t i = 0; !found && properties && properties->kind == NODE_LIST && i < properties->count; i++)
        found = find_among(&properties->items[i], name, &first);
    if (!first) document_error(document, &document->root, "this result has no traces");
    return found ? found : first;
}

/* Leaves `text` NULL if the step lacks the key. */
static bool read_name(const Document *document, Plan *plan, const Node *step, const char *key,
                      const char **text) {
    const Node *node = node_get(step, key);
    if (!node || node_is_null(node)) return true;
    if (!document_text(document, node, "a name")) return false;
    *text = arena_text(plan->arena, node->text, node->count);
    return true;
}

static bool read_step(const Document *document, Plan *plan, const Node *node) {
    PlanStep step = {.line = node->line, .column = node->column};
    const Node *x = node_get(node, "x"), *y = node_get(node, "y");
    if (!read_name(document, plan, node, "state", &step.state) ||
        !read_name(document, plan, node, "action", &step.action))
        return false;
    if (x && y) {
        step.coordinates = COORDINATES_CELLS;
        if (!document_real(document, x, "a number", &step.x) ||
            !document_real(document, y, "a number", &step.y))
            return false;
    }
    if (!step.state && !step.coordinates)
        return document_expected(document, node, "a step with 'state', or 'x' and 'y'");
    return plan_add_step(plan, step, document->diagnostics);
}

bool plan_read_result(Plan *plan, const char *trace, Diagnostics *diagnostics) {
    g_autoptr(Document) document = document_parse(plan->source, diagnostics);
    const Node *chosen = document ? find_trace(document, trace) : NULL;
    const Node *steps = chosen ? document_require(document, chosen, "steps") : NULL;
    if (!steps || !document_expect(document, steps, NODE_LIST, "a list of steps")) return false;
    for (size_t i = 0; i < steps->count; i++)
        if (!read_step(document, plan, &steps->items[i])) return false;
    return true;
}
