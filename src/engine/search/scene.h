/* One step of all the traces together, filled in block by block. */
#pragma once

#include "base/interner.h"
#include "engine/search/query.h"

typedef struct Scene {
    Solver *solver;
    Step *steps;   /* by frame: the move being tried */
    State *states; /* where each trace then is */
    /* What the formula reads now, and the states that it reads next. They lag only under a timing. */
    Step *shown;
    State *shown_next;
    const bool *foreseeable; /* by atom: which may be read a step ahead; NULL for all */
    Step **moves;
    Interner backlogs; /* the states of a timing */
} Scene;

Scene *scene_new(Solver *solver);
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

/* Returns whether to go on. */
typedef bool MoveVisitor(void *context);

/* Sets each joint move of a block in turn, from `states`; or, if that is NULL, each choice of initial states.
 * Moves that make the state formula `wanted` false may be left out. False if it was cut short. */
bool scene_each_move(Scene *scene, const Block *block, const State *states, Residual wanted,
                     MoveVisitor *visit, void *context);
/* Sets one trace's move. */
static inline void scene_set(Scene *scene, Frame frame, Step step) {
    scene->steps[frame] = step;
    scene->states[frame] = step.to;
}
/* Puts a block in `states`, with no move. */
void scene_place(Scene *scene, const Block *block, const State *states);
/* The states after the move, with NO_STATE for the traces outside `frames`. */
void scene_copy_states(const Scene *scene, const Block *block, FrameSet frames, State *out);

/* VariableReaders, whose context is the scene. */
Value scene_read(const void *context, VariableId variable, Frame frame);
Value scene_read_next(const void *context, VariableId variable, Frame frame);
/* What is left after the move, when every block has made one. */
Residual scene_step(Scene *scene, Residual residual);
/* RESIDUAL_FAILED or RESIDUAL_NOW if the next states alone settle it. */
Residual scene_look_ahead(Scene *scene, Residual residual);
