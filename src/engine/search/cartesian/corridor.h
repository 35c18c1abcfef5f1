/* A corridor is a part of a box graph: some of its nodes, each with a part of its box. The first one has all
 * the runs on which the body is done by some step, so a search for those need not leave it. */
#pragma once

#include "engine/search/cartesian/box_graph.h"
#include "engine/search/joint_move.h"

typedef struct Corridor Corridor;

/* Besides at a node, a run can be outside the corridor, or where the corridor says no more about it. */
enum { OFF_CORRIDOR = INT32_MAX - 1, PAST_CORRIDOR };

/* Each of these lives as long as the arena, and the graph must stay as it is. The graph's frontier is past
 * `last`. */
Corridor *corridor_new(Arena *arena, BoxGraph *graph, Time last);
/* One with the same runs, after another pass forwards and backwards. */
Corridor *corridor_tighten(Arena *arena, const Corridor *corridor);
/* One in which the trace has a single run. That is chosen step by step, to leave the others the most room,
 * and may come to a dead end. */
Corridor *corridor_label(Arena *arena, const Corridor *corridor, Frame frame);

bool corridor_is_empty(const Corridor *corridor);
/* How many states the trace has, in all the nodes. */
size_t corridor_freedom(const Corridor *corridor, Frame frame);
/* Where the joint move leads from a node; or, if that is NULL, where it starts. */
BoxId corridor_after_move(const Corridor *corridor, JointMove *move, const BoxId *before);
