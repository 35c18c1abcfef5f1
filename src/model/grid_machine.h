/* The machine of one agent of a grid, under one rule for blocked moves. */
#pragma once

#include "model/machine.h"

/* The zones of an observer as one list of runs in rising order, so that a cell takes one search. */
typedef struct ZoneMap {
    const CellRun *runs;
    const Symbol *names; /* of each run, and then what is seen elsewhere */
    size_t count;
} ZoneMap;

ZoneMap zone_map_of(Arena *arena, const Zone *zones, size_t count, Symbol elsewhere);

/* What a variable reads from a cell. At most one is set. */
typedef struct CellReading {
    const CellSet *region;
    const ZoneMap *zones;
} CellReading;

/* Takes `readings`, which has an entry for each variable, and copies `terrain`. Borrows the rest. */
Machine *grid_machine_new(const Signature *signature, const Terrain *terrain, CellReading *readings,
                          const State *initial);
