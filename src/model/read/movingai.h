/* The maps and scenarios of the MovingAI benchmarks. Each reports its own errors. */
#pragma once

#include "model/grid_model.h"

GridModel *movingai_map(const Source *source, bool y_up, Diagnostics *diagnostics);

/* The map that the scenario's first row names, from the scenario's folder. */
GridModel *scenario_map(const Source *scenario, bool y_up, Diagnostics *diagnostics);
/* Adds the first `count` agents, or all if that is 0, as r0, r1, …, each with its `goal`. */
bool scenario_add_agents(const Source *scenario, size_t count, GridModel *model, Diagnostics *diagnostics);
