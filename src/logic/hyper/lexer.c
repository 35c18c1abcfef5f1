#include "logic/hyper/lexer.h"

#include <string.h>

enum { LONGEST_WORD = 1000 };

typedef struct SignSpelling {
    const char *written, *meant;
} SignSpelling;

/* A longer spelling comes before those that it starts with. */
static const SignSpelling signs[] = {
    {"<>", "<>"},   {"[]", "[]"},      {"/\\", "/\\"},    {"\\/", "\\/"}, {"~", "~"},    {"◇", "<>"},
    {"◊", "<>"},    {"♢", "<>"},       {"⋄", "<>"},       {"□", "[]"},    {"◻", "[]"},   {"○", "○"},
    {"◯", "○"},     {"<->", "<->"},    {"<=>", "<->"},    {"->", "->"},   {"=>", "->"},  {"<=", "<="},
    {">=", ">="},   {"!=", "!="},      {"=\u0338", "!="}, {"==", "="},    {"&&", "&"},   {"||", "|"},
    {"<−>", "<->"}, {"<–>", "<->"},    {"=", "="},        {"<", "<"},     {">", ">"},    {"!", "!"},
    {"&", "&"},     {"|", "|"},        {"*", "*"},        {"+", "+"},     {"-", "-"},    {"^", "^"},
    {"(", "("},     {")", ")"},        {"[", "["},        {"]", "]"},     {",", ","},    {".", "."},
    {":", ":"},     {";", ";"},        {"¬", "!"},        {"∧", "&"},     {"∨", "|"},    {"∣", "|"},
    {"⊙", "*"},     {"∗", "*"},        {"→", "->"},       {"⟶", "->"},    {"⇒", "->"},   {"⟹", "->"},
    {"−→", "->"},   {"−>", "->"},      {"–>", "->"},      {"↔", "<->"},   {"⟷", "<->"},  {"⇔", "<->"},
    {"⟺", "<->"},   {"\u0338=", "!="}, {"≠", "!="},       {"≤", "<="},    {"⩽", "<="},   {"≥", ">="},
    {"⩾", ">="},    {"−", "-"},        {"–", "-"},        {"‐", "-"},     {"‑", "-"},    {"ˆ", "^"},
    {"·", "."},     {"∃", "exists"},   {"∀", "forall"},   {"∈", "in"},    {"⊤", "true"}, {"⊥", "false"},
    {"（", "("},    {"）", ")"},       {"［", "["},       {"］", "]"},    {"，", ","},
};

bool lexer_is_keyword(const char *word) {
    static const char *const keywords[] = {"let", "exists", "forall", "while",
                                           "by",  "before", "always", NULL};
    return g_strv_contains(keywords, word);
}

bool lexer_is_truth(const char *word) {
    return !g_ascii_strcasecmp(word, "true") || !g_ascii_strcasecmp(word, "false");
}

bool lexer_is_minimize(Token token) {
    return token.kind != TOKEN_QUOTED &&
           (g_str_equal(token.text, "minimize") || g_str_equal(token.text, "minimise"));
}

bool lexer_is_comparison(Token token) {
    static const char *const comparisons[] = {"=", "!=", "<", "<=", ">", ">=", NULL};
    return token.kind == TOKEN_SIGN && g_strv_contains(comparisons, token.text);
}

bool lexer_is_foreign_prefix(Token token) {
    static const char *const prefixes[] = {"<>", "[]", "○", "~", NULL};
    return token.kind == TOKEN_SIGN && g_strv_contains(prefixes, token.text);
}

bool lexer_starts_operand(Token token) {
    if (token.kind == TOKEN_SIGN)
        return (strchr("([!", *token.text) && !token.text[1]) || lexer_is_foreign_prefix(token);
    return token.kind != TOKEN_END && !(token.kind == TOKEN_WORD && lexer_is_keyword(token.text));
}

static bool is_word_character(gunichar c) {
    if (c < 0x80) return g_ascii_isalnum((char)c) || c == '_';
    return c != U'ˆ' && c != U'\u0338' && (g_unichar_isalnum(c) || g_unichar_ismark(c));
}

/* Ligatures and mathematical italics, which a PDF gives for plain letters. */
static bool is_typeset_letter(gunichar c) {
    return (c >= 0xFB00 && c <= 0xFB06) || (c >= 0x1D400 && c <= 0x1D7FF) || c == U'ℎ';
}

bool lexer_is_word(const char *text) {
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (!is_word_character(g_utf8_get_char(at)) || is_typeset_letter(g_utf8_get_char(at))) return false;
    return text[strspn(text, "0123456789")] != '\0';
}

static const char *skip_blanks(const char *at) {
    for (;;) {
        if (*at == '#' || (at[0] == '/' && at[1] == '/'))
            at = strchrnul(at, '\n');
        else if (g_ascii_isspace(*at) || ((*at & 0x80) && g_unichar_isspace(g_utf8_get_char(at))))
            at = g_utf8_next_char(at);
        else
            return at;
    }
}

/* Each reader sets the token's kind and text, and returns its end. */
static const char *read_word(const char *start, Arena *arena, Token *token) {
    const char *end = start;
    bool typeset = false;
    for (gunichar c; end - start <= LONGEST_WORD && is_word_character(c = g_utf8_get_char(end));) {
        typeset |= is_typeset_letter(c);
        end = g_utf8_next_char(end);
    }
    if (end - start > LONGEST_WORD) {
        token->text = "this word is longer than the limit of 1000 bytes";
        return end;
    }
    const bool digits = start + strspn(start, "0123456789") == end;
    if (digits && *end == '.' && g_ascii_isdigit(end[1])) end += 1 + strspn(end + 1, "0123456789");
    g_autofree char *plain = typeset ? g_utf8_normalize(start, end - start, G_NORMALIZE_NFKC) : NULL;
    token->kind = digits ? TOKEN_NUMBER : TOKEN_WORD;
    token->text = arena_text(arena, plain ? plain : start, plain ? strlen(plain) : (size_t)(end - start));
    return end;
}

/* The quotes that may close what `opener` opens, or NULL if it is none. */
static const char *closing_quotes(gunichar opener) {
    if (opener == '"' || opener == U'“' || opener == U'”' || opener == U'„') return "\"“”";
    return opener == '\'' || opener == U'‘' || opener == U'’' ? "'‘’" : NULL;
}

static const char *read_quoted(const char *start, const char *closers, Arena *arena, Token *token) {
    const char *text = g_utf8_next_char(start), *end = text;
    while (*end && *end != '\n' && !g_utf8_strchr(closers, -1, g_utf8_get_char(end)))
        end = g_utf8_next_char(end);
    if (!*end || *end == '\n') {
        token->text = "this quote is not closed on its line";
        return text;
    }
    token->kind = TOKEN_QUOTED;
    token->text = arena_text(arena, text, (size_t)(end - text));
    return g_utf8_next_char(end);
}

static const char *read_sign(const char *start, Arena *arena, Token *token) {
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        const char *written = signs[i].written;
        if (*written != *start || strncmp(start, written, strlen(written)) != 0) continue;
        token->kind = g_ascii_isalpha(*signs[i].meant) ? TOKEN_WORD : TOKEN_SIGN;
        token->text = signs[i].meant;
        return start + strlen(written);
    }
    const char *end = g_utf8_next_char(start);
    g_autofree char *message = g_strdup_printf("'%.*s' (U+%04X) has no meaning in a formula",
                                               (int)(end - start), start, g_utf8_get_char(start));
    token->text = arena_text(arena, message, strlen(message));
    return end;
}

/* The word `minimize` is a name too, but no name is followed by a term, except as a duration. */
static bool opens_objectives(Token before, Token word, const char *end, Arena *arena) {
    static const char *const terms[] = {"done", "total", "settled", "finish", "sum", NULL};
    if (!lexer_is_minimize(word) || (before.kind == TOKEN_SIGN && *before.text == '^')) return false;
    Token next = {0};
    read_word(skip_blanks(end), arena, &next);
    return g_strv_contains(terms, next.text);
}

Token lexer_next(const Source *source, Token before, Arena *arena) {
    const size_t offset = before.at.offset + before.at.length;
    const char *start = skip_blanks(source->text + offset), *end;
    if (!*start) return (Token){TOKEN_END, "", span_at(source, offset, 0)};
    const gunichar first = g_utf8_get_char(start);
    Token token = {.kind = TOKEN_BAD};
    if (is_word_character(first))
        end = read_word(start, arena, &token);
    else if (closing_quotes(first))
        end = read_quoted(start, closing_quotes(first), arena, &token);
    else
        end = read_sign(start, arena, &token);
    if (opens_objectives(before, token, end, arena)) token.kind = TOKEN_SIGN;
    token.at = span_at(source, (size_t)(start - source->text), (size_t)(end - start));
    return token;
}

bool lexer_is_bare_name(const char *text) {
    return lexer_is_word(text) && !lexer_is_keyword(text) && !lexer_is_truth(text);
}
