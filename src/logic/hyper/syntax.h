/* A formula file as it was written: grouped, with positions, but with no name of the model looked up. */
#pragma once

#include "base/arena.h"
#include "base/source.h"
#include "logic/hyper/spec_types.h"

typedef enum SyntaxKind {
    SYNTAX_NUMBER, /* `text` */
    SYNTAX_TRUTH,  /* `text` */
    SYNTAX_SYMBOL, /* `text`, which was in quotes */
    SYNTAX_NAME,   /* `text`, or `text`[args[0]] */
    SYNTAX_LET,    /* `let`, applied to the traces in `args` */
    SYNTAX_BOUND,
    SYNTAX_LENGTH,
    SYNTAX_DIST,
    SYNTAX_APART,
    SYNTAX_SUM,      /* one or more terms */
    SYNTAX_MINUS,    /* a term of a sum that is subtracted */
    SYNTAX_PRODUCT,  /* two or more factors */
    SYNTAX_COMPARE,  /* args[0] `text` args[1]; with four, H^args[2] args[0] `text` H^args[3] args[1] */
    SYNTAX_EVER,     /* the last argument of a SYNTAX_KNOWS */
    SYNTAX_TERM,     /* of an objective: the word `text`, perhaps with an argument */
    SYNTAX_TEAM_SUM, /* sum `text`: args[0], which is a term */
    SYNTAX_NOT,      /* from here on, operators on formulas */
    SYNTAX_HOLD,     /* H^args[1] args[0] */
    SYNTAX_WITHIN,   /* [args[0]]^[args[1],args[2]] */
    SYNTAX_ALL,      /* all `text`: args[0] */
    SYNTAX_ANY,
    SYNTAX_ALWAYS,
    SYNTAX_KNOWS, /* the view, the fact, and perhaps the look-back */
    SYNTAX_CHANGES,
    SYNTAX_INITIALLY,
    SYNTAX_ONCE,
    SYNTAX_CONCAT, /* two or more */
    SYNTAX_AND,
    SYNTAX_OR,
    SYNTAX_WHILE,
    SYNTAX_BY,
    SYNTAX_BEFORE,
    SYNTAX_IMPLIES,
    SYNTAX_IFF,
} SyntaxKind;

typedef struct Syntax Syntax;

typedef struct Let {
    const Syntax *head; /* the name, with the parameters as its arguments */
    const Syntax *body;
    const uint32_t *by_name; /* the parameters' places, in the order of their names */
} Let;

struct Syntax {
    SyntaxKind kind;
    uint32_t count;
    bool is_constant; /* by its form, a number that does not depend on the run */
    Span at;          /* its operator, or its first token */
    const char *text;
    const Let *let;
    const Syntax *const *args;
};

/* `name`, `name in agent`, `name in crash` or `name in crash(agent)`; or the word `agents`. */
typedef struct WrittenBinder {
    Quantifier quantifier;
    const Syntax *name;
    const Syntax *range; /* a SYNTAX_NAME with one argument at most, or NULL */
} WrittenBinder;

typedef struct SyntaxFile {
    const char *const *let_names;
    size_t let_count;
    const WrittenBinder *binders;
    size_t binder_count;
    bool hypersym; /* the prefix is in HyperSYM's notation */
    bool has_timing;
    Quantifier timing;
    const Syntax *drift; /* or NULL */
    Span start;          /* of the prefix, or of the body if there is none */
    const Syntax *body;
    const Syntax *objectives; /* the word `minimize`, with a SYNTAX_SUM of terms for each; or NULL */
} SyntaxFile;

static inline bool syntax_is_agents(const Syntax *name) {
    return name->kind == SYNTAX_NAME && g_str_equal(name->text, "agents");
}

static inline bool syntax_is_operator(const Syntax *node) { return node->kind >= SYNTAX_NOT; }
