/* A best-first search over (formation, cell), with a table of arrival times in place of a tree. */
#pragma once

#include "engine/search/query.h"

typedef struct Flood Flood;

/* NULL if formations do not suit the query. Borrows it. */
Flood *flood_new(const Query *query);
void flood_free(Flood *flood);

/* Finds the earliest. Unless it is `patient`, it stops early where the traces do not keep together. */
Status flood_run(Flood *flood, Quota quota, bool patient, Time *done);
/* Whether more turns would be wasted on it. */
bool flood_is_hopeless(const Flood *flood);
