/* The tokens and expressions of mikino's systems. */
#pragma once

#include "model/system/system.h"

typedef struct MknParser {
    const Source *source;
    const char *at; /* the next token: blanks and comments are always skipped */
    SystemModel *model;
    Signature *signature;
    bool primes; /* whether a next value may be named */
    int depth;
    Diagnostics *diagnostics;
} MknParser;

/* Moves on by `length` bytes, and then to the next token. */
void mkn_advance(MknParser *parser, size_t length);
Span mkn_here(const MknParser *parser);
bool mkn_accept(MknParser *parser, const char *token);

/* Each returns false, or NULL, after an error. */
bool mkn_expect(MknParser *parser, const char *token);
/* The caller frees it. */
char *mkn_name(MknParser *parser, const char *wanted);
const Expr *mkn_condition(MknParser *parser);
