/* S-expressions as Sally writes them: `;` starts a comment, and bars quote any part of a symbol. */
#pragma once

#include "base/arena.h"
#include "base/diagnostics.h"

typedef struct Sexpr Sexpr;
struct Sexpr {
    Span at;
    const char *atom; /* without its bars; NULL for a list */
    bool quoted;      /* it began with a bar, so it is no literal */
    bool primed;      /* it ended in a quote, which `atom` leaves out */
    size_t count;
    const Sexpr *items;
};

/* The whole text as one list. False after an error. */
bool sexpr_read(const Source *source, Arena *arena, Sexpr *out, Diagnostics *diagnostics);

static inline bool sexpr_is(const Sexpr *sexpr, const char *atom) {
    return sexpr->atom && !sexpr->primed && g_str_equal(sexpr->atom, atom);
}
