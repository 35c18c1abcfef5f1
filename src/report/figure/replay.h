/* The observer of a belief, run again along its trace: a result has only the counts, and a map needs the
 * cells. It holds one step's states at a time. */
#pragma once

#include "report/figure/plot.h"

/* For the plot's `belief`, in the plot's arena. NULL, with an error, if the model's observer does not hold as
 * many states possible as the result says; or if the budget stops. */
Replay *replay_new(const Plot *plot, Diagnostics *diagnostics);
/* On a grid: the cells held possible at a step of the figure's clock, until the next call. It is quickest for
 * rising steps. */
const CellSet *replay_cells(Replay *replay, Time step);
