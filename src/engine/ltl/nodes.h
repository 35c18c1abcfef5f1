/* A number for each node of a lasso search, 0 until it is set. Pages of neighbouring states are
 * allocated when first touched, so a grid is as fast as an array and a sparse product stays small.
 */
#pragma once

#include "engine/ltl/lasso.h"

enum { NODES_PAGE = 64 };

typedef struct {
    GPtrArray *phases; /* of GPtrArray of pages, or NULL */
} NodeTable;

NodeTable nodes_new(void);
void nodes_free(NodeTable *table);
/* The address stays valid. */
uint32_t *nodes_slot(NodeTable *table, LassoNode node);
