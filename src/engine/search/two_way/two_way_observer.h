/* Can a `knows` ever be true? This looks both ways from each state at which its fact is true, as the two-way
 * observer of Yin and Lafortune does, but builds only the sets that it needs. It proves and refutes.
 *
 * An alibi for that step passes a state that looks alike, where the fact is false. The observer comes to know
 * the fact if each such state is ruled out, by the real run's past or by its future. So these states are
 * assigned to one side or the other, by backtracking, and only those that still give an alibi.
 * Each side must have an escape from its states (escape.h).
 *
 * For `once(s)` the alibis must avoid s throughout, and can follow the real run only until that next meets s.
 * It is enough to look from where a run that leaks loses its last such copy. The copy's past looks the same
 * and avoids s, so it can take the place of the real one. */
#pragma once

#include "engine/core/work.h"
#include "expr/knowledge.h"

typedef struct TwoWayObserver TwoWayObserver;

/* It needs a clock, and a view and a fact of the state alone. */
bool two_way_applies(const Knowledge *knowledge);
/* It lives as long as the arena. */
TwoWayObserver *two_way_new(Arena *arena, const Machine *world, const Knowledge *knowledge, Work *work);
/* With OUTCOME_FOUND, `run` has Steps of the world, at the last of which the fact is known. After
 * OUTCOME_UNDECIDED the work is exhausted. Another call goes on, and repeats little. */
Outcome two_way_run(TwoWayObserver *observer, GArray *run);
/* After OUTCOME_FOUND: another such run, which is no longer and often much shorter. False if the work is
 * exhausted, when another call goes on. */
bool two_way_shorten(TwoWayObserver *observer, GArray *run);
