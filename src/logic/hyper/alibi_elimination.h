/* Quantifier elimination for alibis. An existential trace that must look like another from step 0 on, and is
 * otherwise only asked where it starts, keeps to and ends, says what an observer does not know:
 *
 *     exists b. m(a) while cam_a = cam_b & !vault_b    is    m(a) while !knows(cam_a, once(vault))
 *
 * A universal trace that need only differ, or else be somewhere, says what an observer comes to know:
 *
 *     forall b. [cam_a != cam_b]^[0,9] | [dock_b]^[0,9]    is    [knows(cam_a, once(dock))]^[0,9]
 *
 * The two are done at the same step, on any runs of the other traces. */
#pragma once

#include "base/arena.h"
#include "logic/hyper/spec_types.h"

/* Rewrites the body so that it does not read `alibi`, which is the last trace that it reads, and adds to the
 * spec's knowledge, in the arena. `peers` are the traces whose observers hold possible exactly the runs of
 * `alibi`. False, with the spec as it was, if the body asks more of it. */
bool spec_eliminate_alibi(Arena *arena, Spec *spec, Frame alibi, FrameSet peers);
