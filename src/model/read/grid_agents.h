/* The keys that a grid's YAML shares with each of its agents, and the agents themselves. */
#pragma once

#include "model/read/cells.h"

/* The model's own `regions`, `obstacles`, `initial`, `moves` and `blocked`, from the root. */
bool grid_read_whole(CellSetReader *reader);
/* The value of `agents`. */
bool grid_read_agents(CellSetReader *reader, const Node *agents);
/* Holds the paths of those agents against their moves and their robots. */
bool grid_follow_paths(const Document *document, GridModel *model, const Node *agents);
/* Whether a region or an observer may have this name. */
bool grid_check_name(const CellSetReader *reader, const Node *at, const char *kind, const char *name);
/* Reports a mistake in `moves` ahead of their reading, since what `heading` means rests on them. */
bool grid_check_moves(const Document *document, const GridModel *model, const Node *moves);
