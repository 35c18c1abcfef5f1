/* The move of all the traces that a search is trying, filled in block by block, and what it leaves of a
 * residual. */
#pragma once

#include "engine/search/timing.h"

typedef struct JointMove {
    Solver *solver;
    Arena *arena;
    JointStep tried; /* each trace is then in the `to` of its step */
    /* What the formula reads now, and in `to` the states that it reads next. They lag only under a timing. */
    JointStep shown;
    const Step *next;
    Step *unobserved;        /* scratch; NULL if no trace is observed */
    Step *abstracted;        /* likewise, if none has an abstraction */
    Backlogs *backlogs;      /* NULL without a timing */
    const bool *foreseeable; /* by atom: which may be read a step ahead; NULL for all */
    Successors **unfiltered; /* by the first frame of a block */
    Interner filtered;       /* that frame, what is wanted, and whether at the start -> Successors * */
} JointMove;

/* It lives as long as the arena. */
JointMove *joint_move_new(Arena *arena, const Query *query);

/* Returns whether to go on. */
typedef bool MoveVisitor(void *context);

/* Sets each move of a block in turn, from `states`; or, if that is NULL, each choice of initial states. Moves
 * that make the state formula `wanted` false may be left out. False if it was cut short. */
bool joint_move_each(JointMove *move, const Block *block, const State *states, Residual wanted,
                     MoveVisitor *visit, void *context);
/* The same for the one move that the solver's runs make at that step, or for their start. A timing still
 * makes each of its moves. */
bool joint_move_follow_runs(JointMove *move, const Block *block, const State *states, Time step,
                            MoveVisitor *visit, void *context);
/* Puts a block in `states`, with no move. */
void joint_move_place(JointMove *move, const Block *block, const State *states);
/* The states after the move, with NO_STATE for the traces outside `frames`. */
void joint_move_copy_states(const JointMove *move, const Block *block, FrameSet frames, State *out);

/* `next`, with each `to` a state of the problem's machine; or of its abstraction, as distances are. */
const Step *joint_move_states(JointMove *move);
const Step *joint_move_positions(JointMove *move);

/* A VariableReader of the next states, whose context is the JointMove. */
Value joint_move_read_next(const void *context, VariableId variable, Frame frame);
/* What is left after the move, when every block has made one. */
Residual joint_move_progress(JointMove *move, Residual residual);
/* RESIDUAL_FAILED or RESIDUAL_NOW if the next states alone settle it. */
Residual joint_move_look_ahead(JointMove *move, Residual residual);
