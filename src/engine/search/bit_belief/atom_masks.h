/* For the inner trace of a query: the states in which an atom is true, given the leading traces' moves.
 * A mask is kept for each combination of the values that the atom reads from them, and is filled in only for
 * the states that are asked about. An atom about the distance needs none: its ring is drawn row by row. */
#pragma once

#include "engine/search/joint_move.h"

/* Which step of the inner trace an atom is read on: the index of a terrain's transition, or one of these. */
enum { READ_STATE = -1, READ_NEXT_STATE = -2 };

typedef struct AtomMasks AtomMasks;

/* It lives as long as the arena. */
AtomMasks *masks_new(Arena *arena, JointMove *move, Frame frame);

/* Leaves in `states` those in which the atom has `value`. */
void masks_keep(AtomMasks *masks, const Atom *atom, int reading, bool value, BitSet *states);
bool masks_test(AtomMasks *masks, const Atom *atom, int reading, State state);

/* Appends, as Values, all that the atom reads from the leading traces at this step and the next; or, if it
 * reads no other, its truth. */
void masks_note_reads(AtomMasks *masks, const Atom *atom, GArray *values);
