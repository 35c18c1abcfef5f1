/* The guards and statements of a network, and their interpreter. Unlike expr/, this is a small imperative
 * language: it has arrays, loops and run-time faults. */
#pragma once

#include "base/source.h"

enum { NET_NOBODY = -1 };

typedef struct NetVariable {
    const char *name;
    uint32_t file;
    uint32_t size; /* an array if more than 1 */
    int32_t min, max, initial;
    bool is_clock;   /* `max` then stands for every value above its largest constant */
    bool is_local;   /* to one `do` */
    bool has_ended;  /* a local whose loop has, so that its name is free again */
    bool is_written; /* else it is a constant, and in no state */
    int component;   /* or NET_NOBODY */
    uint32_t slot;   /* of its first element, in its component's state or among the locals */
} NetVariable;

typedef enum CodeOp {
    CODE_NUMBER,
    CODE_READ, /* `variable`, at index `a` if there is one */
    CODE_NOT,
    CODE_AND,
    CODE_CHAIN,  /* the comparisons `a` and `b`, which share the term between them */
    CODE_CHOOSE, /* if `a` then `b` else `c`, as a term */
    CODE_ADD,
    CODE_SUB,
    CODE_MUL,
    CODE_DIV,
    CODE_MOD,
    CODE_EQ,
    CODE_NE,
    CODE_LT,
    CODE_LE,
    CODE_GT,
    CODE_GE,
    CODE_NOP,
    CODE_ASSIGN, /* the CODE_READ `a` becomes `b` */
    CODE_LOCAL,  /* each element of `variable` becomes `a`, or 0 */
    CODE_IF,
    CODE_WHILE,
} CodeOp;

typedef struct Code Code;
struct Code {
    CodeOp op;
    Span at;
    int64_t number; /* of CODE_NUMBER; for other terms a bound on the magnitude, saturated at INT32_MAX */
    NetVariable *variable;
    const Code *a, *b, *c;
    Code *next;        /* the following statement */
    const Code *clock; /* the first reading of a clock inside, or NULL */
    uint32_t height;
};

/* What went wrong in a step: fatal if the network can reach it. */
typedef struct Fault {
    Span at;
    const char *what; /* static text, or NULL if nothing did */
} Fault;

typedef struct CodeRun {
    int64_t *values, *locals; /* by slot */
    uint32_t turns;           /* of loops */
    Fault fault;              /* the first; after it results mean nothing */
    bool out_of_range;        /* an assignment was, so the step does not exist */
} CodeRun;

static inline bool code_stopped(const CodeRun *run) { return run->fault.what || run->out_of_range; }

int64_t code_value(const Code *term, CodeRun *run);
/* NULL is true. */
bool code_holds(const Code *guard, CodeRun *run);
/* NULL does nothing. */
void code_execute(const Code *statements, CodeRun *run);
