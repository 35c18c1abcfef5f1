/* The words and signs of a formula, as typed or as pasted from a paper. */
#pragma once

#include "base/arena.h"
#include "base/diagnostics.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_WORD,   /* a name or a keyword */
    TOKEN_NUMBER, /* digits, perhaps with a decimal point */
    TOKEN_QUOTED, /* `text` is what stands between the quotes */
    TOKEN_SIGN,   /* `text` is its ASCII spelling */
    TOKEN_BAD,    /* `text` says what is wrong */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *text;
    Span at;
} Token;

/* The token that follows `before`; a zeroed one stands for the start. Its text lives in `arena`. */
Token lexer_next(const Source *source, Token before, Arena *arena);

bool lexer_is_keyword(const char *word);
bool lexer_is_truth(const char *word);
/* In either spelling. Before a term it is a TOKEN_SIGN, so that nothing takes it for an operand. */
bool lexer_is_minimize(Token token);
bool lexer_is_comparison(Token token);
/* `<>` and the like, which are read only so that an error can give our spelling. */
bool lexer_is_foreign_prefix(Token token);
bool lexer_starts_operand(Token token);
/* Whether the text reads back as one TOKEN_WORD with the same spelling. */
bool lexer_is_word(const char *text);
/* Whether it reads back as a name with no quotes and no suffix. */
bool lexer_is_bare_name(const char *text);
