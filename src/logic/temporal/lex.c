#include "logic/temporal/lex.h"

#include <string.h>

static const struct {
    const char *spelling;
    LexemeKind kind;
    const char *text;
} signs[] = {
    {"<->", LEXEME_IFF, "<->"},   {"<=>", LEXEME_IFF, "<->"},   {"↔", LEXEME_IFF, "<->"},
    {"->", LEXEME_IMPLIES, "->"}, {"=>", LEXEME_IMPLIES, "->"}, {"→", LEXEME_IMPLIES, "->"},
    {"&&", LEXEME_AND, "&"},      {"&", LEXEME_AND, "&"},       {"∧", LEXEME_AND, "&"},
    {"||", LEXEME_OR, "|"},       {"|", LEXEME_OR, "|"},        {"∨", LEXEME_OR, "|"},
    {"!=", LEXEME_NE, "!="},      {"≠", LEXEME_NE, "!="},       {"!", LEXEME_NOT, "!"},
    {"~", LEXEME_NOT, "!"},       {"¬", LEXEME_NOT, "!"},       {"==", LEXEME_EQ, "="},
    {"=", LEXEME_EQ, "="},        {"<=", LEXEME_LE, "<="},      {"≤", LEXEME_LE, "<="},
    {">=", LEXEME_GE, ">="},      {"≥", LEXEME_GE, ">="},       {"<>", LEXEME_WORD, "F"},
    {"◇", LEXEME_WORD, "F"},      {"[]", LEXEME_WORD, "G"},     {"□", LEXEME_WORD, "G"},
    {"○", LEXEME_WORD, "X"},      {"<", LEXEME_LT, "<"},        {">", LEXEME_GT, ">"},
    {"+", LEXEME_PLUS, "+"},      {"-", LEXEME_MINUS, "-"},     {"(", LEXEME_OPEN, "("},
    {"[", LEXEME_OPEN, "["},      {")", LEXEME_CLOSE, ")"},     {"]", LEXEME_CLOSE, "]"},
};

bool temporal_is_word_char(char c) { return g_ascii_isalnum(c) || c == '_' || c == '.'; }

/* Reads the lexeme at the start of `rest`, which is not empty. */
static bool lex_one(Span rest, Arena *arena, Diagnostics *diagnostics, Lexeme *out) {
    const char *text = rest.source->text + rest.offset;
    size_t length = 0;
    while (length < rest.length && temporal_is_word_char(text[length])) length++;
    if (length > 0) {
        *out =
            (Lexeme){LEXEME_WORD, arena_text(arena, text, length), span_at(rest.source, rest.offset, length)};
        return true;
    }
    if (*text == '"') {
        const char *end = memchr(text + 1, '"', rest.length - 1);
        if (!end) return diag_error(diagnostics, rest, "this quotation mark is never closed");
        length = (size_t)(end - text) + 1;
        *out = (Lexeme){LEXEME_QUOTED, arena_text(arena, text + 1, length - 2),
                        span_at(rest.source, rest.offset, length)};
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        length = strlen(signs[i].spelling);
        if (length > rest.length || memcmp(text, signs[i].spelling, length) != 0) continue;
        *out = (Lexeme){signs[i].kind, signs[i].text, span_at(rest.source, rest.offset, length)};
        return true;
    }
    return diag_error(diagnostics, rest, "unexpected '%.*s'", (int)(g_utf8_next_char(text) - text), text);
}

/* Here, since its commas would stop the lexer before the parser saw the word. */
static bool refuse_knows(const GArray *lexemes, Diagnostics *diagnostics) {
    if (lexemes->len < 2) return true;
    const Lexeme *word = &g_array_index(lexemes, Lexeme, lexemes->len - 2), *next = word + 1;
    if (word->kind != LEXEME_WORD || !g_str_equal(word->text, "knows") || next->kind != LEXEME_OPEN)
        return true;
    return diag_error(diagnostics, word->at,
                      "CTL and LTL have no 'knows'; for all time, write in HyperTWTL: forall a. always "
                      "!knows(cam_a, vault)");
}

GArray *temporal_lex(Span span, Arena *arena, Diagnostics *diagnostics) {
    g_autoptr(GArray) lexemes = g_array_new(false, false, sizeof(Lexeme));
    const size_t end = span.offset + span.length;
    for (size_t at = span.offset; at < end;) {
        if (g_ascii_isspace(span.source->text[at])) {
            at++;
            continue;
        }
        Lexeme lexeme = {0};
        if (!lex_one(span_at(span.source, at, end - at), arena, diagnostics, &lexeme)) return NULL;
        g_array_append_val(lexemes, lexeme);
        if (!refuse_knows(lexemes, diagnostics)) return NULL;
        at += lexeme.at.length;
    }
    const Lexeme last = {LEXEME_END, "", span_at(span.source, end, 0)};
    g_array_append_val(lexemes, last);
    return g_steal_pointer(&lexemes);
}
