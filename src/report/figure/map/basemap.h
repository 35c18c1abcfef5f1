/* Draws what lies under the routes: walls, areas, shading and the lines between cells. */
#pragma once

#include "report/figure/map/areas.h"
#include "report/figure/map/view.h"

/* `step` is that of a snapshot, or ABSENT. */
void basemap_draw(const Plot *plot, const Basemap *basemap, const MapView *view, Time step);
