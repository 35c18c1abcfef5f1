/* Tints the cells by what a step from them can cost. */
#pragma once

#include "report/figure/map/view.h"
#include "report/figure/plot.h"

enum { MOST_COST_LEVELS = 6 };

typedef struct CostLevel {
    ValueRange range;
    CellSet cells; /* those of the higher levels too, which are painted over it and so leave no seam */
} CostLevel;

/* All zeros if no cost depends on the cell. */
typedef struct CostShading {
    const char *name;
    CostLevel levels[MOST_COST_LEVELS]; /* rising; the first stays white */
    size_t level_count;
    const RobotCost *cost;
} CostShading;

/* Of the first robot shown: the first such cost that the formula names, or else the first of all. */
CostShading cost_shading_of(const Plot *plot);
/* Whether the cost reads the region, whose own colour would then hide the shading. */
bool cost_shading_shows(const CostShading *shading, const Region *region);
void cost_shading_draw(const Plot *plot, const CostShading *shading, const MapView *view);
