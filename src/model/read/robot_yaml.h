/* The robots of a grid's YAML: `moves: turning`, `variables`, `actions`, `rules`, `require` and `costs`, of
 * the model and of each agent. An agent's key replaces the model's. */
#pragma once

#include "model/grid_model.h"
#include "model/read/document.h"

/* Adds the names of all variables and costs to the signature, before regions and observers take theirs.
 * Returns what robots_read needs, or NULL after an error. */
GArray *robots_declare(const Document *document, GridModel *model);
/* Gives the model and each agent its robot, once all names are known. */
bool robots_read(const Document *document, GridModel *model, const GArray *all);
