/* Draws the tracks: a hollow marker at the start, arrowheads on the way and a solid marker at the end.
 * Lines and markers shrink with the cells, and more in a crowd, but never out of sight. */
#pragma once

#include "report/figure/map/occupancy.h"
#include "report/figure/map/view.h"
#include "report/figure/plot.h"

/* The tracks on one view. */
typedef struct Routes {
    GPtrArray *trails;    /* a Trail for each track */
    double width, radius; /* of lines and markers */
} Routes;

/* The steps first..last; the trails count theirs from 0. */
Routes routes_lay_out(const Plot *plot, const MapView *view, Time first, Time last);
/* Draws each with its start, direction and end, and claims their room. */
void routes_draw(const Plot *plot, const Routes *routes, const MapView *view, Occupancy *occupancy);
/* The marker of a track that is under way or has arrived. */
void routes_draw_robot(const Plot *plot, const Track *track, Time step, Point at, double radius);
