/* Chooses the sets of cells that are worth showing. A region that says nothing new is left out: one of
 * every cell, or one that only unites others, as `P` unites the stops of a dts.txt. */
#pragma once

#include "report/figure/map/cost_shading.h"

enum { MOST_STARTS_MARKED = 12 }; /* of the model, or of one agent */

typedef enum AreaKind {
    AREA_REGION,
    AREA_OWN,    /* a region of one agent among many: drawn in its colour, and named in the legend */
    AREA_CLOSED, /* the obstacles of one agent */
    AREA_ZONE,   /* of an observer */
} AreaKind;

/* A named set of cells. */
typedef struct Area {
    AreaKind kind;
    const char *name;
    CellSet cells;
    int agent;     /* whose own it is, or NO_AGENT */
    size_t number; /* chooses the look */
    bool labelled; /* on the map; the others are in the legend */
    bool is_clear; /* it lets the shading of a cost show */
} Area;

/* What is under the routes, gathered once for the map and all its snapshots. */
typedef struct Basemap {
    CellSet walls;
    CellSet shaded; /* where an observer held the robot possible, or where a CTL formula is true */
    CostShading costs;
    Area *areas;
    size_t area_count;
} Basemap;

Basemap basemap_gather(const Plot *plot);
Ink basemap_area_ink(const Plot *plot, const Area *area);
/* The regions and the agents' obstacles as they are painted: the largest first. The caller frees the array.
 */
GPtrArray *basemap_regions(const Basemap *basemap);
/* The observers that are drawn: none for a CTL formula, which ignores them and needs its shading seen. */
static inline size_t plot_observer_count(const Plot *plot) {
    return plot->result->satisfying ? 0 : plot->model->grid->observer_count;
}
