/* The open list of the cheapest-first search: a binary heap by score. Of equal ones the latest comes first,
 * so that with an exact heuristic the search goes straight to the end. */
#pragma once

#include "base/arena.h"
#include "base/vector.h"
#include "problem/score.h"
#include <stdbool.h>

typedef struct OpenList {
    size_t width;      /* how many numbers of a Score count */
    VECTOR(Cost) rows; /* of an entry: those, and then the order of its arrival, negated, above its value */
    uint32_t arrivals;
} OpenList;

/* It lies in the arena, which will clear it. */
void open_list_init(Arena *arena, OpenList *open, size_t width);
void open_list_add(OpenList *open, const Score *score, uint32_t value);
/* The least score, which is left there. False if there is none. */
bool open_list_peek(const OpenList *open, Score *score);
/* Removes that entry, and returns its value. */
uint32_t open_list_take(OpenList *open);
