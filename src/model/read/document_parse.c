/* From libyaml's events to the tree. An alias shares the nodes of its anchor, and is charged for their
 * number and depth, so that no later walk is longer or deeper than the limits allow. */
#include "model/read/document.h"

#include "base/limits.h"
#include "model/read/document_json.h"
#include "model/read/text.h"
#include <string.h>
#include <yaml.h>

enum { BYTES_PER_NODE = 64 }; /* a long scalar weighs as much as many short ones */

/* A list or mapping that is not closed yet. */
typedef struct Open {
    Node node;
    size_t first_item, nodes_before, height;
    const char *anchor;
} Open;

typedef struct Anchored {
    Node node;
    size_t size, height;
} Anchored;

typedef struct Builder {
    Document *document;
    GArray *open, *items; /* stacks of Open, and of their Nodes so far */
    GHashTable *anchors;
    size_t nodes, aliased_nodes;
} Builder;

static Node node_at(const yaml_event_t *event, NodeKind kind) {
    return (Node){.kind = kind,
                  .line = (uint32_t)event->start_mark.line + 1,
                  .column = (uint32_t)event->start_mark.column + 1};
}

static char *keep_anchor(Builder *builder, const yaml_char_t *anchor) {
    const char *name = (const char *)anchor;
    return name ? arena_text(builder->document->arena, name, strlen(name)) : NULL;
}

static Open *innermost(const Builder *builder) {
    return &g_array_index(builder->open, Open, builder->open->len - 1);
}

static void add_node(Builder *builder, Anchored added, const char *anchor) {
    g_array_append_val(builder->items, added.node);
    if (builder->open->len) innermost(builder)->height = MAX(innermost(builder)->height, added.height + 1);
    if (anchor)
        g_hash_table_insert(builder->anchors, (char *)anchor,
                            arena_copy(builder->document->arena, &added, sizeof added));
}

static bool is_unknown_tag(const char *tag) {
    static const char *const known[] = {YAML_NULL_TAG, YAML_BOOL_TAG,  YAML_STR_TAG,
                                        YAML_INT_TAG,  YAML_FLOAT_TAG, NULL};
    return tag && !g_strv_contains(known, tag);
}

static bool add_scalar(Builder *builder, const yaml_event_t *event) {
    const yaml_scalar_style_t style = event->data.scalar.style;
    Node node = node_at(event, NODE_SCALAR);
    node.count = (uint32_t)event->data.scalar.length;
    node.text = arena_text(builder->document->arena, (const char *)event->data.scalar.value, node.count);
    node.style = style == YAML_PLAIN_SCALAR_STYLE     ? STYLE_PLAIN
                 : style == YAML_LITERAL_SCALAR_STYLE ? STYLE_LITERAL
                                                      : STYLE_QUOTED;
    node.has_tag = is_unknown_tag((const char *)event->data.scalar.tag);
    if (node.style == STYLE_QUOTED && strlen(node.text) != node.count)
        return document_error(builder->document, &node, "text may not hold a NUL character");
    const size_t size = 1 + node.count / BYTES_PER_NODE;
    builder->nodes += size;
    add_node(builder, (Anchored){.node = node, .size = size},
             keep_anchor(builder, event->data.scalar.anchor));
    return true;
}

static bool add_alias(Builder *builder, const yaml_event_t *event) {
    const Node at = node_at(event, NODE_SCALAR);
    const char *name = (const char *)event->data.alias.anchor;
    const Anchored *anchored = g_hash_table_lookup(builder->anchors, name);
    if (!anchored)
        return document_error(builder->document, &at, "no anchor '&%s' ends before this alias", name);
    builder->nodes += anchored->size;
    builder->aliased_nodes += anchored->size;
    if (builder->aliased_nodes > LIMIT_NODES)
        return document_error(builder->document, &at, "aliases expand to more than the limit of %d nodes",
                              LIMIT_NODES);
    if (builder->open->len + anchored->height > LIMIT_NESTING)
        return document_too_deep(builder->document, &at);
    add_node(builder, *anchored, NULL);
    return true;
}

static bool open_node(Builder *builder, const yaml_event_t *event, NodeKind kind, const yaml_char_t *anchor) {
    const Open open = {.node = node_at(event, kind),
                       .first_item = builder->items->len,
                       .nodes_before = builder->nodes,
                       .height = 1,
                       .anchor = keep_anchor(builder, anchor)};
    builder->nodes++;
    if (builder->open->len == LIMIT_NESTING) return document_too_deep(builder->document, &open.node);
    g_array_append_val(builder->open, open);
    return true;
}

static void add_new_pairs(GArray *pairs, GHashTable *seen, const Node *mapping) {
    for (size_t i = 0; i < mapping->count; i++)
        if (g_hash_table_add(seen, (char *)node_key(mapping, i)->text))
            g_array_append_vals(pairs, node_key(mapping, i), 2);
}

/* `<<: *base` adds the keys of `base` that the mapping lacks. */
static bool merge(const Builder *builder, Node *mapping) {
    const Node *merged = node_get(mapping, "<<");
    if (!merged || merged[-1].style != STYLE_PLAIN) return true;
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(Node));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(seen, "<<");
    add_new_pairs(pairs, seen, mapping);
    const bool several = merged->kind == NODE_LIST;
    for (size_t i = 0; i < (several ? merged->count : 1); i++) {
        const Node *base = several ? &merged->items[i] : merged;
        if (!document_expect(builder->document, base, NODE_MAPPING, "a mapping to merge")) return false;
        add_new_pairs(pairs, seen, base);
    }
    mapping->items = arena_copy(builder->document->arena, pairs->data, pairs->len * sizeof(Node));
    mapping->count = pairs->len / 2;
    return true;
}

static bool close_node(Builder *builder) {
    Open open = *innermost(builder);
    g_array_set_size(builder->open, builder->open->len - 1);
    open.node.count = builder->items->len - (uint32_t)open.first_item;
    open.node.items =
        arena_copy(builder->document->arena, &g_array_index(builder->items, Node, open.first_item),
                   open.node.count * sizeof(Node));
    g_array_set_size(builder->items, (guint)open.first_item);
    if (open.node.kind == NODE_MAPPING) {
        open.node.count /= 2;
        if (!document_check_keys(builder->document, &open.node) || !merge(builder, &open.node)) return false;
    }
    add_node(builder, (Anchored){open.node, builder->nodes - open.nodes_before, open.height}, open.anchor);
    return true;
}

static bool take_event(Builder *builder, const yaml_event_t *event) {
    switch (event->type) {
    case YAML_SCALAR_EVENT: return add_scalar(builder, event);
    case YAML_ALIAS_EVENT: return add_alias(builder, event);
    case YAML_SEQUENCE_START_EVENT:
        return open_node(builder, event, NODE_LIST, event->data.sequence_start.anchor);
    case YAML_MAPPING_START_EVENT:
        return open_node(builder, event, NODE_MAPPING, event->data.mapping_start.anchor);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT: return close_node(builder);
    default: return true;
    }
}

/* The first line up to the error's that starts with "//", or NULL. */
static const char *find_slashes(const Source *source, Span error) {
    for (Text rest = text_of(source); rest.length && rest.start <= source->text + error.offset;) {
        const Text line = text_take_line(&rest);
        if (g_str_has_prefix(line.start, "//")) return line.start;
    }
    return NULL;
}

/* A value that starts with '!', on the error's line and not after it; or NULL. */
static const char *find_tag(const Source *source, Span error) {
    for (const char *at = source->text + error.offset; at > source->text + 1 && at[-1] != '\n'; at--)
        if (strncmp(at - 2, ": !", 3) == 0) return at;
    return NULL;
}

/* The text is neither YAML nor JSON. The reading that got further knows the mistake. */
static bool report_syntax(const Document *document, const yaml_parser_t *parser, JsonMistake json) {
    const Source *source = document->source;
    const yaml_mark_t mark = parser->problem_mark;
    const Span at = parser->error == YAML_READER_ERROR
                        ? span_at(source, MIN(parser->problem_offset, source->length), 1)
                        : span_at_line(source, mark.line + 1, mark.column + 1);
    if (json.at.offset > at.offset)
        return diag_error(document->diagnostics, json.at, "expected %s", json.expected);
    const char *problem = parser->problem ? parser->problem : "out of memory";
    if (source->text[at.offset] == '\t')
        return diag_error(document->diagnostics, at, "YAML does not allow a tab here; indent with spaces");
    const char *slashes = find_slashes(source, at);
    if (slashes)
        return diag_error(document->diagnostics, span_at(source, (size_t)(slashes - source->text), 2),
                          "'//' starts no comment in YAML or JSON");
    const char *tag = find_tag(source, at);
    if (tag) return document_tag_error(document, span_at(source, (size_t)(tag - source->text), 1));
    if (!parser->context || parser->context_mark.index == mark.index)
        return diag_error(document->diagnostics, at, "%s", problem);
    return diag_error(document->diagnostics, at, "%s %s that starts on line %zu", problem, parser->context,
                      parser->context_mark.line + 1);
}

static bool take_events(Builder *builder, yaml_parser_t *parser, JsonMistake json) {
    for (bool more = true; more;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) return report_syntax(builder->document, parser, json);
        more = event.type != YAML_STREAM_END_EVENT;
        const bool taken = take_event(builder, &event);
        yaml_event_delete(&event);
        if (!taken) return false;
    }
    return true;
}

/* What is left on the stack is the file's documents. Empty ones do not count. */
static bool choose_root(const Builder *builder) {
    Document *document = builder->document;
    const Node *root = NULL;
    for (size_t i = 0; i < builder->items->len; i++) {
        const Node *node = &g_array_index(builder->items, Node, i);
        if (node_is_null(node)) continue;
        if (root) return document_error(document, node, "a second document starts here; a file holds one");
        root = node;
    }
    if (!root) return diag_error(document->diagnostics, span_at(document->source, 0, 0), "the file is empty");
    document->root = *root;
    return true;
}

static bool parse_yaml(Document *document, JsonMistake mistake) {
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(Open));
    g_autoptr(GArray) items = g_array_sized_new(false, false, sizeof(Node), 1);
    g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
    Builder builder = {.document = document, .open = open, .items = items, .anchors = anchors};
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) return diag_error(document->diagnostics, NO_SPAN, "out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)document->source->text,
                                 document->source->length);
    const bool parsed = take_events(&builder, &parser, mistake) && choose_root(&builder);
    yaml_parser_delete(&parser);
    return parsed;
}

static Document *document_new(const Source *source, Diagnostics *diagnostics) {
    Document *document = g_new(Document, 1);
    *document = (Document){.source = source, .diagnostics = diagnostics, .arena = arena_new()};
    return document;
}

Document *document_parse(const Source *source, Diagnostics *diagnostics) {
    g_autoptr(Document) document = document_new(source, diagnostics);
    JsonMistake mistake = {0};
    const bool parsed =
        document_scan_json(document, &mistake) || (mistake.expected && parse_yaml(document, mistake));
    return parsed ? g_steal_pointer(&document) : NULL;
}

Document *document_parse_json(const Source *source, Diagnostics *diagnostics) {
    g_autoptr(Document) document = document_new(source, diagnostics);
    JsonMistake mistake = {0};
    if (document_scan_json(document, &mistake)) return g_steal_pointer(&document);
    if (mistake.expected)
        diag_error(diagnostics, mistake.at, "this is not JSON: expected %s", mistake.expected);
    return NULL;
}

void document_free(Document *document) {
    if (!document) return;
    arena_free(document->arena);
    g_free(document);
}
