/* The parser's window on the tokens, and the nodes that it makes of them. */
#include "logic/hyper/parser.h"

#include "base/limits.h"
#include <inttypes.h>
#include <string.h>

static void shift(Parser *parser) {
    const Token last = parser->ahead[LOOKAHEAD - 1];
    memmove(parser->ahead, parser->ahead + 1, (LOOKAHEAD - 1) * sizeof(Token));
    parser->ahead[LOOKAHEAD - 1] = lexer_next(parser->source, last, parser->arena);
}

static void check_next(Parser *parser) {
    const Token next = parser->ahead[0];
    if (next.kind == TOKEN_BAD) diag_error(parser->diagnostics, next.at, "%s", next.text);
    for (size_t i = 0; parser->diagnostics->error && i < LOOKAHEAD; i++)
        parser->ahead[i] = (Token){TOKEN_END, "", span_at(parser->source, parser->source->length, 0)};
}

void parser_start(Parser *parser) {
    for (size_t i = 0; i < LOOKAHEAD; i++) shift(parser);
    check_next(parser);
}

Token parser_take(Parser *parser) {
    const Token token = parser->ahead[0];
    parser->taken_end = token.at.offset + token.at.length;
    shift(parser);
    check_next(parser);
    return token;
}

bool parser_sees(const Parser *parser, size_t ahead, const char *text) {
    const Token *token = &parser->ahead[ahead];
    return *token->text == *text && (token->kind == TOKEN_SIGN || token->kind == TOKEN_WORD) &&
           g_str_equal(token->text, text) && !parser->diagnostics->error;
}

bool parser_accept(Parser *parser, const char *text) {
    if (!parser_sees(parser, 0, text)) return false;
    parser_take(parser);
    return true;
}

void parser_missing(Parser *parser, const char *what) {
    const Token found = parser->ahead[0];
    if (found.kind == TOKEN_END)
        diag_error(parser->diagnostics, found.at, "expected %s, but the formula ends here", what);
    else
        diag_error(parser->diagnostics, found.at, "expected %s, found '%.*s'", what, (int)found.at.length,
                   parser->source->text + found.at.offset);
    check_next(parser);
}

void parser_expect(Parser *parser, const char *sign, const char *where) {
    if (parser_accept(parser, sign)) return;
    g_autofree char *what = g_strdup_printf("'%s' %s", sign, where);
    parser_missing(parser, what);
}

void parser_descend(Parser *parser, int *depth, Token token) {
    if (++*depth > LIMIT_NESTING)
        diag_error(parser->diagnostics, token.at, "the formula is nested deeper than the limit of %d",
                   LIMIT_NESTING);
}

static bool is_constant(SyntaxKind kind, const Syntax *const *args, size_t count) {
    if (kind != SYNTAX_SUM && kind != SYNTAX_MINUS)
        return kind == SYNTAX_NUMBER || kind == SYNTAX_PRODUCT || kind == SYNTAX_BOUND ||
               kind == SYNTAX_LENGTH;
    for (size_t i = 0; i < count; i++)
        if (!args[i]->is_constant) return false;
    return true;
}

Syntax *parser_node(Parser *parser, SyntaxKind kind, Token token, const Syntax *const *args, size_t count) {
    if (++parser->nodes > LIMIT_NODES)
        diag_error(parser->diagnostics, token.at, "the formula is larger than the limit of %d nodes",
                   LIMIT_NODES);
    Syntax *node = ARENA_NEW(parser->arena, Syntax, 1);
    *node = (Syntax){.kind = kind, .count = (uint32_t)count, .at = token.at, .text = token.text};
    node->is_constant = is_constant(kind, args, count);
    if (count) node->args = arena_copy(parser->arena, args, count * sizeof *args);
    return node;
}

const Syntax *parser_name(Parser *parser, const char *what) {
    const Token next = parser->ahead[0];
    if (next.kind != TOKEN_QUOTED && (next.kind != TOKEN_WORD || lexer_is_keyword(next.text)))
        parser_missing(parser, what);
    return parser_node(parser, next.kind == TOKEN_QUOTED ? SYNTAX_SYMBOL : SYNTAX_NAME, parser_take(parser),
                       NULL, 0);
}

Syntax *parser_call(Parser *parser, SyntaxKind kind, Token head, const char *what) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    parser_expect(parser, "(", "and its traces");
    do g_ptr_array_add(names, (void *)parser_name(parser, what));
    while (names->len <= LIMIT_TRACES && parser_accept(parser, ","));
    if (names->len > LIMIT_TRACES)
        diag_error(parser->diagnostics, head.at, "more traces than the limit of %d", LIMIT_TRACES);
    parser_expect(parser, ")", "after the last name");
    return parser_node(parser, kind, head, (void *)names->pdata, names->len);
}

const Syntax *parser_defined(Parser *parser, Token name) {
    const NamedNumber *found = NULL;
    for (size_t i = 0; i < parser->options->define_count; i++) {
        if (!g_str_equal(parser->options->defines[i].name, name.text)) continue;
        found = &parser->options->defines[i];
        parser->defines_used[i] = true;
    }
    if (!found) return NULL;
    g_autofree char *digits = g_strdup_printf("%" PRId64, found->value);
    name.text = arena_text(parser->arena, digits, strlen(digits));
    return parser_node(parser, SYNTAX_NUMBER, name, NULL, 0);
}
