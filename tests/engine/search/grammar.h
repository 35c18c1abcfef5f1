/* Random text from a grammar. In a choice, `$x` stands for one of the choices of the rule named x, and `$3`
 * for a number from 0 to 3. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { MOST_CHOICES = 28 };

typedef struct Rule {
    char name;
    size_t leaves; /* how many of the first choices to take from once the text is deep enough; 0 for all */
    const char *choices[MOST_CHOICES];
} Rule;

/* `rules` ends with a rule that has no name. The caller frees the text. */
char *grammar_expand(const Rule *rules, const char *text, int depth, GRand *random);
/* The default, unless the environment asks for a longer run in SEARCH_CASES. */
guint32 grammar_case_count(guint32 usual);
