/* An abstraction of one trace's machine. A *region* is an atom class of its mission: a stop, a no-go area,
 * everywhere else. If the atoms read the action, regions may overlap. All distances are lower bounds. */
#pragma once

#include "engine/core/distance_cache.h"
#include "engine/progression/residual.h"

enum { MOST_REGIONS = 64 };
typedef uint64_t RegionMask;
static inline RegionMask region_mask_of(size_t region) { return (RegionMask)1 << region; }

typedef struct AtomRegion {
    uint64_t valuation; /* a bit for each atom */
    StateSet states;
    size_t size;
} AtomRegion;

/* The distances to a region, on paths that keep out of some others. */
typedef struct RegionApproach {
    size_t region;
    RegionMask avoided;
    DistanceMap *map;
    RegionMask known_gaps; /* by source */
    Distance gaps[MOST_REGIONS];
} RegionApproach;

typedef struct RegionGraph {
    const Machine *machine;
    DistanceCache *cache;
    bool reads_action;
    size_t count; /* 0 if there are too many atoms or regions */
    AtomRegion regions[MOST_REGIONS];
    VECTOR(RegionApproach) approaches; /* the few in use, which are found sooner here than in the cache */
} RegionGraph;

RegionGraph *region_graph_new(Arena *arena, const Machine *machine, const Residuals *atoms,
                              DistanceCache *cache, Work *work);
/* Cuts each of these regions into a few compact ones. */
void region_graph_refine(RegionGraph *graph, RegionMask coarse);

/* An AtomTest whose context is an AtomRegion. */
bool region_has_atom(const void *region, const Atom *atom);

/* On paths that keep out of `avoided`. As a source, region `count` stands for the initial states. */
const Distance *region_distances_from(RegionGraph *graph, size_t source, RegionMask avoided);
const Distance *region_distances_to(RegionGraph *graph, size_t target, RegionMask avoided);
/* The fewest steps from one to the other: one at least, unless from the initial states. */
Distance region_gap(RegionGraph *graph, size_t source, size_t target, RegionMask avoided);
