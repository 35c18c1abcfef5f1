/* A graph declares no propositions, so a misspelt one is a new one. This finds those that look misspelt. */
#pragma once

#include "model/read/document.h"

typedef struct Spellings Spellings;

Spellings *spellings_new(void);
void spellings_free(Spellings *spellings);

/* Notes that a state names a proposition. The names of one state come together. Borrows the node. */
void spellings_add(Spellings *spellings, uint32_t state, const Node *name);
void spellings_warn(const Spellings *spellings, const Document *document);
