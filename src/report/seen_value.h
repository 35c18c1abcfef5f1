/* From an entry of a KnowledgeText's `view` back to the value that the observer sees. */
#pragma once

#include "model/model.h"

/* An expression over frame 0 that lives as long as the arena, or NULL if the model has no such value. */
const Expr *seen_value_parse(Arena *arena, const Model *model, const char *text);
