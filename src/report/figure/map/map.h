/* The panels that show a grid: the map, and snapshots of it at chosen steps. */
#pragma once

#include "report/figure/map/space.h"
#include "report/figure/map/view.h"
#include "report/figure/plot.h"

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
} Area;

/* What is under the routes, gathered once for the map and all its snapshots. */
typedef struct Ground {
    CellSet walls;
    CellSet shaded; /* where an observer held the robot possible, or where a CTL formula is true */
    Area *areas;
    size_t area_count;
} Ground;

Ground ground_gather(const Plot *plot);
/* Marks the walls and areas in `space`, and labels each area for which there is room. */
void ground_label(const Plot *plot, Ground *ground, const MapView *view, Space *space);
void ground_draw(const Plot *plot, const Ground *ground, const MapView *view);
Ink ground_area_ink(const Plot *plot, const Area *area);

/* Observers are nothing to a CTL formula, and would only blur its shading. */
static inline size_t plot_observer_count(const Plot *plot) {
    return plot->result->satisfying ? 0 : plot->model->grid->observer_count;
}
/* What the observer of that index can tell apart. */
void observer_draw(const Plot *plot, size_t index, const MapView *view);
Ink observer_border_ink(const Plot *plot, size_t index);

/* The tracks on one view. */
typedef struct Routes {
    GPtrArray *trails;    /* a Trail for each track */
    double width, radius; /* of lines and markers */
} Routes;

/* The steps first..last; the trails count theirs from 0. */
Routes routes_lay_out(const Plot *plot, const MapView *view, Time first, Time last);
/* Draws each with its start, direction and end, and claims their room. */
void routes_draw(const Plot *plot, const Routes *routes, const MapView *view, Space *space);
/* The marker of a track that is under way or has arrived. */
void routes_draw_robot(const Plot *plot, const Track *track, Point at, double radius);
/* Marks, and then labels where there is room: failures, crashes, phases, waits and loops. */
GArray *stations_mark(const Plot *plot, const Routes *routes, const MapView *view, Space *space);
void stations_label(const Plot *plot, const GArray *stations, const MapView *view, Space *space);

/* Puts a text beside the anchor, if there is room. With no `plate` it gets a white one where it needs it. */
bool map_tag(Page *page, Space *space, Box anchor, const Text *text, Colour colour, Ink plate);

void map_draw(const Plot *plot, Ground *ground);
/* `steps` (Time) may be empty: then they are evenly spread. */
void snapshots_draw(const Plot *plot, const Ground *ground, const GArray *steps);
