/* A timing as one more trace, which moves last. The others run in step all the same; its state is their
 * backlog, the steps that they have made and the formula has yet to move past. A pause adds one. */
#pragma once

#include "engine/search/scene.h"

enum { MOST_TIMED_TRACES = 24 };

/* As scene_each_move, for the timing alone. */
bool timing_each_move(Scene *scene, const State *backlog, MoveVisitor *visit, void *context);
/* Sets the states that the formula reads next. */
void timing_place(Scene *scene, State backlog);
