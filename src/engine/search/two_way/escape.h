/* Escapes: real paths, forwards or backwards in time, that none of some other states can accompany. To
 * accompany a path is to take steps that look like its own; backwards, from an initial state.
 *
 * It searches over the real state and the set of its companions, with antichains. It gives
 * up on a path as soon as the companions include the real state, which they can then follow for good. That
 * mostly leaves only a narrow cone to search. Where the sets are many, it keeps only a few at each state at
 * first, and more each time that it fails. What a failed search has visited is kept for later ones. */
#pragma once

#include "engine/search/two_way/companions.h"

typedef struct Escapes Escapes;

/* A future has `look_back` steps at most. It lives as long as the arena. */
Escapes *escapes_new(Arena *arena, Companions *companions, int32_t look_back);

typedef enum Thoroughness {
    GLANCE,     /* one narrow search, breadth first. It may leave the matter undecided */
    EXHAUSTIVE, /* small sets first, so a path may be long */
    SHORTEST,   /* as exhaustive, but breadth first, which is slower */
} Thoroughness;

/* From any of the reachable `origins`. With OUTCOME_FOUND, `path` has its States from that one outwards. A
 * past ends in an initial state. */
Outcome escape_find(Escapes *escapes, Side side, Bits origins, Bits companions, Thoroughness how,
                    GArray *path);
