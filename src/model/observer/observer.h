/* An observer along one run: what it holds possible after each step, and whether it knows a fact. */
#pragma once

#include "model/observer/automaton.h"

typedef struct Observer Observer;

/* It holds possible the runs of `world`. It copies the Knowledge, borrows its expressions, and lives as long
 * as the arena. Its tables are worth keeping for many runs. One thread at a time may use it. Once the
 * budget has stopped, its answers are void. */
Observer *observer_new(Arena *arena, const Machine *world, const Knowledge *knowledge, const Budget *budget);
/* The next step that it reads is step 0 of a run, as it is for a new observer. */
void observer_restart(Observer *observer);
/* Reads the next step of a run of `machine`, which is the world or follows it. Returns NOT_KNOWN, or how
 * many steps (without a clock, changes) ago the fact was that it now knows. That is the least such number. */
int32_t observer_read(Observer *observer, const Machine *machine, Step step);
/* Only where the Knowledge's fact is NULL: the states of the world that it held possible at the last step
 * read. Valid until the next. */
Bits observer_possible(Observer *observer);
