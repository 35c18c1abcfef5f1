/* What the files of this folder share. */
#pragma once

#include "base/arena.h"
#include "logic/temporal/temporal.h"

struct TemporalSpec {
    Arena *arena;
    ExprPool *pool;
    uint32_t size;
    const Temporal *root, *existential;
    const char *text;
};

const Temporal *temporal_make(TemporalSpec *spec, Temporal node);
const Temporal *temporal_constant(TemporalSpec *spec, bool value);
const Temporal *temporal_to_existential(TemporalSpec *spec, const Temporal *formula);

typedef enum LexemeKind {
    LEXEME_END,
    LEXEME_WORD, /* a name, a number or a lettered operator: its place decides */
    LEXEME_QUOTED,
    LEXEME_OPEN,
    LEXEME_CLOSE,
    LEXEME_NOT,
    LEXEME_AND,
    LEXEME_OR,
    LEXEME_IMPLIES,
    LEXEME_IFF,
    LEXEME_PLUS, /* from here on they continue an atom */
    LEXEME_MINUS,
    LEXEME_EQ,
    LEXEME_NE,
    LEXEME_LT,
    LEXEME_LE,
    LEXEME_GT,
    LEXEME_GE,
} LexemeKind;

typedef struct Lexeme {
    LexemeKind kind;
    const char *text; /* without quotes; operators in their plain spelling */
    Span at;
} Lexeme;

typedef struct TemporalParser {
    TemporalSpec *spec;
    TemporalLogic logic;
    const Vocabulary *vocabulary;
    bool over_events;
    Diagnostics *diagnostics;
    Lexeme *next;            /* in an array that ends with LEXEME_END */
    const Temporal *pending; /* an operand that was read before it was known to be one */
    bool regrouped;          /* the warning about ddctl is given once */
    int depth;
} TemporalParser;

/* An array of Lexeme, or NULL after an error. */
GArray *temporal_lex(Span span, Arena *arena, Diagnostics *diagnostics);
bool temporal_is_word_char(char c);

/* Whether the model has a value, or an event, of that name. */
bool temporal_knows(const TemporalParser *parser, const char *name);
/* Reports that `what` should have come next, and returns NULL. */
const Temporal *temporal_expected(TemporalParser *parser, const char *what);
const Temporal *temporal_parse_atom(TemporalParser *parser);
