/* A YAML or JSON file as a tree whose nodes know their position. Scalars stay text until their place gives
 * them a type. Each function that returns bool or a pointer reports its own error. */
#pragma once

#include "base/arena.h"
#include "base/diagnostics.h"

typedef enum NodeKind { NODE_SCALAR, NODE_LIST, NODE_MAPPING } NodeKind;
typedef enum ScalarStyle { STYLE_PLAIN, STYLE_QUOTED, STYLE_LITERAL } ScalarStyle;

typedef struct Node Node;
struct Node {
    union {
        const char *text;
        const Node *items; /* of a mapping: key, value, key, …; the keys are scalars, and differ */
    };
    uint32_t count;        /* bytes, items or pairs */
    uint32_t line, column; /* from 1 */
    NodeKind kind : 8;
    ScalarStyle style : 8;
    bool has_tag; /* a scalar with a tag that YAML does not define, as `!key` is */
};

typedef struct Document {
    const Source *source;
    Diagnostics *diagnostics;
    Arena *arena;
    Node root;
} Document;

/* Resolves aliases and `<<`, and ignores tags. Borrows both arguments. */
Document *document_parse(const Source *source, Diagnostics *diagnostics);
/* The same for a text that must be JSON. */
Document *document_parse_json(const Source *source, Diagnostics *diagnostics);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

static inline const Node *node_key(const Node *mapping, size_t index) { return &mapping->items[2 * index]; }
static inline const Node *node_value(const Node *mapping, size_t index) {
    return node_key(mapping, index) + 1;
}
/* The value of a key; NULL if there is none, or if the node is no mapping. */
const Node *node_get(const Node *mapping, const char *key);
/* The same, but NULL also for a value that is null. */
const Node *node_get_given(const Node *mapping, const char *key);
/* 0 if the node is NULL or no list. */
static inline size_t node_length(const Node *list) {
    return list && list->kind == NODE_LIST ? list->count : 0;
}
/* The text of a key's value; NULL if there is none, or if it is no scalar. */
const char *node_get_text(const Node *mapping, const char *key);
/* Nothing, `~` or `null`. */
bool node_is_null(const Node *node);
/* Whether it is an unquoted whole number, or `true` or `false`. These report nothing. */
bool node_is_integer(const Node *node, int64_t *value);
bool node_is_boolean(const Node *node, bool *value);
/* Also `yes`, `no`, `on`, `off`, `1` and `0`, and any of them in quotes. */
bool node_is_truth_word(const Node *node, bool *value);

/* For the parsers. */
bool document_check_keys(const Document *document, const Node *mapping);
bool document_too_deep(const Document *document, const Node *at);

/* For an expression that starts with `!` and has no quotes. */
bool document_tag_error(const Document *document, Span at);

/* It scans the text: use it for errors. */
Span document_span(const Document *document, const Node *node);
#define document_error(document, node, ...)                                                                  \
    diag_error((document)->diagnostics, document_span(document, node), __VA_ARGS__)

/* "expected WHAT, but found …". */
bool document_expected(const Document *document, const Node *node, const char *what);
bool document_expect(const Document *document, const Node *node, NodeKind kind, const char *what);
/* The text of a scalar that is not empty. */
const char *document_text(const Document *document, const Node *node, const char *what);
bool document_integer(const Document *document, const Node *node, const char *what, int64_t least,
                      int64_t most, int64_t *value);
bool document_real(const Document *document, const Node *node, const char *what, double *value);
/* A length of time above 0. */
bool document_seconds(const Document *document, const Node *node, double *value);
bool document_boolean(const Document *document, const Node *node, bool *value);
/* The index of a scalar among `names`. */
bool document_choice(const Document *document, const Node *node, const char *what, const char *const *names,
                     size_t count, size_t *index);
/* Sets `values[i]` to the value of `keys[i]`, or to NULL if it is absent or null. Other keys are errors. */
bool document_fields(const Document *document, const Node *mapping, const char *what, const char *const *keys,
                     size_t count, const Node **values);
/* Refuses a key that is there with no value, where that could be meant in more than one way. */
bool document_check_given(const Document *document, const Node *mapping, const char *key);
/* The value of a key that the mapping must have. */
const Node *document_require(const Document *document, const Node *mapping, const char *key);
