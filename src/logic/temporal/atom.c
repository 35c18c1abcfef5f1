#include "logic/temporal/atom.h"

#include "base/limits.h"
#include "logic/temporal/print.h"
#include <string.h>

/* A sum of LIMIT_NESTING such numbers does not overflow. */
#define LARGEST_NUMBER (INT64_C(1) << 48)

/* One side of a comparison. A symbol has no expression until the other side says what it names. */
typedef struct ComparisonSide {
    const Expr *expr;
    const Lexeme *first;
} ComparisonSide;

static bool is_truth(const Lexeme *word, bool *value) {
    if (word->kind != LEXEME_WORD) return false;
    *value = g_ascii_strcasecmp(word->text, "true") == 0;
    return *value || g_ascii_strcasecmp(word->text, "false") == 0;
}

static bool is_number(const Lexeme *word) {
    return word->kind == LEXEME_WORD && !word->text[strspn(word->text, "0123456789")];
}

static bool is_name(const Lexeme *lexeme) {
    return lexeme->kind == LEXEME_WORD || lexeme->kind == LEXEME_QUOTED;
}

static bool unknown_name(const TemporalParser *parser, const Lexeme *name) {
    size_t count = parser->vocabulary->event_count;
    const char *const *known = parser->over_events ? parser->vocabulary->events
                                                   : signature_names(parser->vocabulary->signature, &count);
    return diag_unknown(parser->diagnostics, name->at, parser->over_events ? "event" : "name", name->text,
                        known, count);
}

static const Expr *named_value(TemporalParser *parser, const Lexeme *name) {
    const Vocabulary *vocabulary = parser->vocabulary;
    VariableId id;
    if (!signature_find(vocabulary->signature, name->text, &id)) {
        unknown_name(parser, name);
        return NULL;
    }
    if (vocabulary->defines && !vocabulary->defines(vocabulary->context, WHOLE_MODEL, id)) {
        diag_error(parser->diagnostics, name->at, "'%s' belongs to an agent, not to the model", name->text);
        return NULL;
    }
    if ((id == VAR_ACTION || variable_is_cost(id)) && parser->logic == LOGIC_CTL &&
        !vocabulary->is_symbolic) {
        diag_error(parser->diagnostics, name->at,
                   "CTL speaks of states, and '%s' belongs to a step; use --ltl", name->text);
        return NULL;
    }
    const Variable *variable = signature_variable(vocabulary->signature, id);
    return variable->definition ? expr_reframe(parser->pool->exprs, variable->definition, (Frame[]){0})
                                : expr_var(parser->pool->exprs, variable->sort, id, 0);
}

/* value = NUMBER | "true" | "false" | NAME. A symbol leaves `*out` NULL. */
static bool parse_value(TemporalParser *parser, const Expr **out) {
    const Lexeme *word = parser->next++;
    bool truth;
    gint64 number;
    *out = NULL;
    if (is_number(word)) {
        if (!g_ascii_string_to_signed(word->text, 10, 0, LARGEST_NUMBER, &number, NULL))
            return diag_error(parser->diagnostics, word->at, "this number is too large");
        *out = expr_const(parser->pool->exprs, SORT(SORT_INT), number);
    } else if (is_truth(word, &truth)) {
        *out = expr_bool(parser->pool->exprs, truth);
    } else if (word->kind == LEXEME_WORD && temporal_knows(parser, word->text)) {
        *out = named_value(parser, word);
        return *out != NULL;
    }
    return true;
}

static bool need_integer(const TemporalParser *parser, const Expr *value, const Lexeme *word) {
    if (!value && word->kind == LEXEME_WORD) return unknown_name(parser, word);
    return (value && value->sort.kind == SORT_INT) ||
           diag_error(parser->diagnostics, word->at, "'%s' is not a number", word->text);
}

static bool is_sign(const Lexeme *lexeme) {
    return lexeme->kind == LEXEME_PLUS || lexeme->kind == LEXEME_MINUS;
}

/* side = [ "-" ] value { ("+" | "-") value }. The caller has checked its form. */
static bool parse_side(TemporalParser *parser, ComparisonSide *side) {
    ExprPool *pool = parser->pool->exprs;
    *side = (ComparisonSide){expr_const(pool, SORT(SORT_INT), 0), parser->next};
    if (!is_sign(parser->next) && !parse_value(parser, &side->expr)) return false;
    while (is_sign(parser->next)) {
        const ExprOp op = parser->next++->kind == LEXEME_PLUS ? EXPR_ADD : EXPR_SUB;
        const Expr *term;
        if (!need_integer(parser, side->expr, side->first) || !parse_value(parser, &term) ||
            !need_integer(parser, term, parser->next - 1))
            return false;
        side->expr = expr_binary(pool, op, side->expr, term);
    }
    return true;
}

static bool resolve_symbol(TemporalParser *parser, ComparisonSide *symbol, const Expr *other) {
    const Vocabulary *vocabulary = parser->vocabulary;
    const Lexeme *name = symbol->first;
    Value value = symbol_intern(name->text);
    if (!other || (other->sort.kind != SORT_SYMBOL && other->sort.kind != SORT_CELL)) {
        symbol->expr = named_value(parser, name);
        return symbol->expr != NULL;
    }
    if (other->sort.kind == SORT_CELL) {
        if (!vocabulary->cell_named(vocabulary->context, name->text, &value))
            return diag_error(parser->diagnostics, name->at, "'%s' is no cell of this grid", name->text);
    } else if (other->op == EXPR_VAR) {
        const Variable *variable = signature_variable(vocabulary->signature, other->variable);
        g_autofree const char **known = g_new(const char *, variable->symbol_count);
        size_t i = 0;
        for (; i < variable->symbol_count && variable->symbols[i] != value; i++)
            known[i] = symbol_name(variable->symbols[i]);
        if (i == variable->symbol_count)
            return diag_unknown(parser->diagnostics, name->at, "symbol", name->text, known, i);
    }
    symbol->expr = expr_const(parser->pool->exprs, other->sort, value);
    return true;
}

static const Expr *compare(const TemporalParser *parser, LexemeKind relation, const Expr *a, const Expr *b) {
    ExprPool *pool = parser->pool->exprs;
    const Signature *signature = parser->vocabulary->signature;
    switch (relation) {
    case LEXEME_EQ: return signature_equality(signature, pool, a, b);
    case LEXEME_NE: return expr_not(pool, signature_equality(signature, pool, a, b));
    case LEXEME_LT: return expr_binary(pool, EXPR_LT, a, b);
    case LEXEME_LE: return expr_binary(pool, EXPR_LE, a, b);
    case LEXEME_GT: return expr_binary(pool, EXPR_LT, b, a);
    default: return expr_binary(pool, EXPR_LE, b, a);
    }
}

static const Expr *resolve_comparison(TemporalParser *parser) {
    ComparisonSide left, right;
    if (!parse_side(parser, &left)) return NULL;
    const Lexeme *relation = parser->next++;
    if (!parse_side(parser, &right) || (!left.expr && !resolve_symbol(parser, &left, right.expr)) ||
        (!right.expr && !resolve_symbol(parser, &right, left.expr)))
        return NULL;
    if (relation->kind >= LEXEME_LT &&
        !(need_integer(parser, left.expr, left.first) && need_integer(parser, right.expr, right.first)))
        return NULL;
    if (left.expr->sort.kind == right.expr->sort.kind)
        return compare(parser, relation->kind, left.expr, right.expr);
    diag_error(parser->diagnostics, relation->at, "'%s' and '%s' are values of different types",
               left.first->text, right.first->text);
    return NULL;
}

/* Checks the form of one side, passes over it, and appends it to `text`. */
static bool skip_side(TemporalParser *parser, GString *text) {
    if (parser->next->kind == LEXEME_MINUS) g_string_append(text, parser->next++->text);
    for (int terms = 0; terms < LIMIT_NESTING; terms++) {
        if (!is_name(parser->next)) return temporal_expected(parser, "a value") != NULL;
        const char *quote = parser->next->kind == LEXEME_QUOTED ? "\"" : "";
        g_string_append_printf(text, "%s%s%s", quote, parser->next++->text, quote);
        if (!is_sign(parser->next)) return true;
        g_string_append_printf(text, " %s ", parser->next++->text);
    }
    return diag_error(parser->diagnostics, parser->next->at, "a sum may have %d terms", LIMIT_NESTING);
}

/* comparison = side ("=" | "!=" | "<" | "<=" | ">" | ">=") side */
static const Temporal *parse_comparison(TemporalParser *parser) {
    Lexeme *first = parser->next;
    g_autoptr(GString) text = g_string_new(NULL);
    if (parser->over_events) {
        diag_error(parser->diagnostics, first->at,
                   "on a network LTL speaks of events; CTL can compare values");
        return NULL;
    }
    if (!skip_side(parser, text)) return NULL;
    if (parser->next->kind < LEXEME_EQ) return temporal_expected(parser, "a comparison");
    g_string_append_printf(text, " %s ", parser->next++->text);
    if (!skip_side(parser, text)) return NULL;
    Temporal node = {TEMPORAL_ATOM, .text = arena_text(parser->pool->arena, text->str, text->len)};
    if (parser->vocabulary) {
        parser->next = first;
        node.atom = resolve_comparison(parser);
        if (!node.atom) return NULL;
    }
    return temporal_make(parser->pool, node);
}

static bool resolve_event(const TemporalParser *parser, const Lexeme *name) {
    if (parser->vocabulary && !temporal_knows(parser, name->text)) return unknown_name(parser, name);
    return name->text[0] != '_' || diag_error(parser->diagnostics, name->at,
                                              "'%s' is an internal event, which LTL skips", name->text);
}

static const Temporal *parse_name(TemporalParser *parser) {
    const Lexeme *name = parser->next++;
    g_autoptr(GString) text = g_string_new(NULL);
    temporal_print_name(name->text, text);
    Temporal node = {TEMPORAL_ATOM, .text = arena_text(parser->pool->arena, text->str, text->len)};
    if (parser->over_events) {
        if (!resolve_event(parser, name)) return NULL;
        node.op = TEMPORAL_EVENT;
        node.event = symbol_intern(name->text);
    } else if (parser->vocabulary) {
        node.atom = named_value(parser, name);
        if (!node.atom) return NULL;
        if (node.atom->sort.kind != SORT_BOOL) {
            diag_error(parser->diagnostics, name->at, "'%s' is no proposition; compare it with a value",
                       name->text);
            return NULL;
        }
    }
    return temporal_make(parser->pool, node);
}

/* atom = "true" | "false" | "1" | "0" | NAME | comparison */
const Temporal *temporal_parse_atom(TemporalParser *parser) {
    const Lexeme *first = parser->next;
    bool truth;
    if (first->kind == LEXEME_MINUS || (is_name(first) && first[1].kind >= LEXEME_PLUS))
        return parse_comparison(parser);
    if (!is_name(first)) return temporal_expected(parser, "a formula");
    if (!is_truth(first, &truth)) {
        truth = strcmp(first->text, "1") == 0;
        if (first->kind == LEXEME_QUOTED || !(truth || strcmp(first->text, "0") == 0) ||
            temporal_knows(parser, first->text))
            return parse_name(parser);
    }
    parser->next++;
    return temporal_constant(parser->pool, truth);
}
