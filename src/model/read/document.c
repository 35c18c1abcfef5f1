#include "model/read/document.h"

#include "base/limits.h"
#include "model/read/text.h"
#include <inttypes.h>
#include <string.h>

const Node *node_get(const Node *mapping, const char *key) {
    for (size_t i = 0; mapping->kind == NODE_MAPPING && i < mapping->count; i++)
        if (strcmp(node_key(mapping, i)->text, key) == 0) return node_value(mapping, i);
    return NULL;
}

const Node *node_get_given(const Node *mapping, const char *key) {
    const Node *value = node_get(mapping, key);
    return value && !node_is_null(value) ? value : NULL;
}

const char *node_get_text(const Node *mapping, const char *key) {
    const Node *value = node_get(mapping, key);
    return value && value->kind == NODE_SCALAR ? value->text : NULL;
}

static bool is_plain(const Node *node) { return node->kind == NODE_SCALAR && node->style == STYLE_PLAIN; }

static Text text_of_node(const Node *node) { return (Text){node->text, node->count}; }

bool node_is_null(const Node *node) {
    return is_plain(node) && !node->has_tag &&
           (!node->count || strcmp(node->text, "~") == 0 || strcmp(node->text, "null") == 0);
}

bool node_is_integer(const Node *node, int64_t *value) {
    return is_plain(node) && text_to_integer(text_of_node(node), value);
}

bool node_is_boolean(const Node *node, bool *value) {
    if (!is_plain(node)) return false;
    *value = text_is(text_of_node(node), "true");
    return *value || text_is(text_of_node(node), "false");
}

bool document_check_keys(const Document *document, const Node *mapping) {
    enum { FEW_KEYS = 8 }; /* so few are compared in pairs */
    g_autoptr(GHashTable) seen = mapping->count > FEW_KEYS ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    for (size_t i = 0; i < mapping->count; i++) {
        const Node *key = node_key(mapping, i);
        if (!document_expect(document, key, NODE_SCALAR, "a name as the key")) return false;
        if (seen ? !g_hash_table_add(seen, (char *)key->text) : node_get(mapping, key->text) != key + 1)
            return document_error(document, key, "the key '%s' is repeated", key->text);
    }
    return true;
}

bool document_too_deep(const Document *document, const Node *at) {
    return document_error(document, at, "nesting is deeper than the limit of %d", LIMIT_NESTING);
}

bool document_tag_error(const Document *document, Span at) {
    return diag_error(document->diagnostics, at,
                      "YAML takes a leading '!' for a tag; put the expression in quotes, as in '!key'");
}

Span document_span(const Document *document, const Node *node) {
    return span_at_line(document->source, node->line, node->column);
}

bool document_expected(const Document *document, const Node *node, const char *what) {
    if (node->kind == NODE_SCALAR && node->count)
        return document_error(document, node, "expected %s, but found '%.*s'", what,
                              (int)MIN(strcspn(node->text, "\n"), 60), node->text);
    return document_error(document, node, "expected %s, but found %s", what,
                          node->kind == NODE_LIST      ? "a list"
                          : node->kind == NODE_MAPPING ? "a mapping"
                                                       : "nothing");
}

bool document_expect(const Document *document, const Node *node, NodeKind kind, const char *what) {
    return node->kind == kind || document_expected(document, node, what);
}

const char *document_text(const Document *document, const Node *node, const char *what) {
    if (node->kind == NODE_SCALAR && node->count) return node->text;
    document_expected(document, node, what);
    return NULL;
}

bool document_integer(const Document *document, const Node *node, const char *what, int64_t least,
                      int64_t most, int64_t *value) {
    if (node->kind == NODE_SCALAR && text_to_integer(text_of_node(node), value) && *value >= least &&
        *value <= most)
        return true;
    g_autofree char *wanted = g_strdup_printf("%s from %" PRId64 " to %" PRId64, what, least, most);
    return document_expected(document, node, wanted);
}

bool document_real(const Document *document, const Node *node, const char *what, double *value) {
    return (node->kind == NODE_SCALAR && text_to_real(text_of_node(node), value)) ||
           document_expected(document, node, what);
}

bool document_seconds(const Document *document, const Node *node, double *value) {
    static const char what[] = "a number of seconds above 0";
    return document_real(document, node, what, value) &&
           (*value > 0 || document_expected(document, node, what));
}

bool node_is_truth_word(const Node *node, bool *value) {
    return node->kind == NODE_SCALAR && text_to_truth(text_of_node(node), value);
}

bool document_boolean(const Document *document, const Node *node, bool *value) {
    return node_is_truth_word(node, value) || document_expected(document, node, "true or false");
}

bool document_choice(const Document *document, const Node *node, const char *what, const char *const *names,
                     size_t count, size_t *index) {
    if (node->kind != NODE_SCALAR) {
        g_autofree char *wanted = g_strdup_printf("a %s such as '%s'", what, names[0]);
        return document_expected(document, node, wanted);
    }
    for (*index = 0; *index < count; ++*index)
        if (strcmp(node->text, names[*index]) == 0) return true;
    return diag_unknown(document->diagnostics, document_span(document, node), what, node->text, names, count);
}

bool document_fields(const Document *document, const Node *mapping, const char *what, const char *const *keys,
                     size_t count, const Node **values) {
    memset(values, 0, count * sizeof *values);
    if (!document_expect(document, mapping, NODE_MAPPING, what)) return false;
    for (size_t i = 0, index; i < mapping->count; i++) {
        if (!document_choice(document, node_key(mapping, i), "key", keys, count, &index)) return false;
        if (!node_is_null(node_value(mapping, i))) values[index] = node_value(mapping, i);
    }
    return true;
}

bool document_check_given(const Document *document, const Node *mapping, const char *key) {
    const Node *value = node_get(mapping, key);
    return !value || !node_is_null(value) ||
           document_error(document, value - 1, "'%s' has no value; give it one, or leave it out", key);
}

const Node *document_require(const Document *document, const Node *mapping, const char *key) {
    const Node *value = node_get(mapping, key);
    if (value && !node_is_null(value)) return value;
    if (value)
        document_error(document, value - 1, "'%s' has no value", key);
    else
        document_error(document, mapping, "the key '%s' is missing", key);
    return NULL;
}
