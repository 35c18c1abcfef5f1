/* The part of a box graph from which its body can be done by some step, found backwards from there. No run on
 * which that happens leaves it, so a search need not either. */
#pragma once

#include "engine/search/cartesian/box_graph.h"
#include "engine/search/joint_move.h"

typedef struct Corridor Corridor;

/* Besides a node, a run can be outside the corridor, or where the corridor says no more about it. */
enum { OFF_CORRIDOR = INT32_MAX - 1, PAST_CORRIDOR };

/* The graph's frontier is past that step. It lives as long as the arena, and the graph must stay as it is. */
Corridor *corridor_new(Arena *arena, BoxGraph *graph, Time last);
/* Where the joint move leads from a node; or, if that is NULL, where it starts. */
BoxId corridor_after_move(const Corridor *corridor, JointMove *move, const BoxId *before);
