/* What an observer sees where its zones overlap: the set of zones that report the cell. A zone that contains
 * all of an earlier one means "the rest", and does not report that one's cells. */
#pragma once

#include "model/grid.h"

typedef struct ZoneOverlay {
    /* They do not overlap. First each zone, with the cells that it reports alone; then each set of zones that
     * report a cell together, named "door+hall" in the order of strcmp. */
    const Zone *parts;
    size_t part_count;
    size_t zone_count; /* how many of them are zones, and not sets */
    /* The zones that are in such a set, each with all the cells that it reports. */
    const Zone *sharing;
    size_t sharing_count;
} ZoneOverlay;

/* Adds its cost, in runs, to `*work`. False once that passes `most_work`. */
bool zones_overlay(Arena *arena, const Zone *zones, size_t count, size_t *work, size_t most_work,
                   ZoneOverlay *overlay);
