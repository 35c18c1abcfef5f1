/* The terrain whose modes are the valuations of a robot's kept variables. */
#pragma once

#include "model/rules/rules.h"

/* With the walls of `site`, and what a blocked move does there. If the rules do not fit a terrain, it has the
 * image of every step between states that meet `require`. The caller clears its table. */
Terrain rules_terrain(const Rules *rules, const Terrain *site);
