/* Random LTL formulas, and their truth on a small graph by the textbook construction. It shares nothing with
 * the product's parser, automata or searches. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { PLAIN_MOST_NODES = 16 };

/* Operands come before their operators, and the last node is the root. */
typedef struct PlainFormula {
    struct {
        char op; /* 'p' for atom number `a`; '1'; one of "!XFG" on node `a`; one of "&|>=URWM" on `a` and `b`
                  */
        int a, b;
    } nodes[PLAIN_MOST_NODES];
    int count;
} PlainFormula;

typedef struct PlainEdge {
    int from, to;
    unsigned atoms;  /* a bit for each that is true here */
    unsigned duties; /* a bit for each that it does */
} PlainEdge;

typedef struct PlainGraph {
    int state_count;
    GArray *initial; /* of int */
    GArray *edges;
    unsigned duties; /* a run counts only if it does each of these infinitely often */
} PlainGraph;

PlainFormula plain_random_formula(GRand *random, int atom_count);
/* Atom i is written as the letter 'a' + i. The caller frees it. */
char *plain_text(const PlainFormula *formula);
bool plain_holds(const PlainFormula *formula, const PlainGraph *graph);

/* How many seeds to try: HYPERTWTL_CASES percent of `usual`, if that is set. */
unsigned plain_case_count(unsigned usual);
