/* A best-first search over (formation, cell), with a table of arrival times in place of a tree. */
#pragma once

#include "engine/search/query.h"

/* Finds the earliest. STATUS_OPEN also if formations do not suit the query. It must pass `formations_apply`.
 */
Status flood_solve(const Query *query, Time *done);
