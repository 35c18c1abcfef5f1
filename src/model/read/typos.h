/* A graph declares no propositions and no costs, so a misspelt one is a new one. This finds those that look
 * misspelt. */
#pragma once

#include "model/read/document.h"

typedef struct TypoFinder TypoFinder;

/* `kind` is "proposition" or "cost", for the warning. */
TypoFinder *typos_new(const char *kind);
void typos_free(TypoFinder *typos);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TypoFinder, typos_free)

/* Notes that a state names a proposition, or an edge, in its place, a cost. The names of one state come
 * together. Borrows the node. */
void typos_add(TypoFinder *typos, uint32_t state, const Node *name);
void typos_warn(const TypoFinder *typos, const Document *document);
