/* The panels that have steps as their axis: the timeline, what an observer sees, and what it believes. Chosen
 * together, they are one chart. */
#pragma once

#include "report/figure/map/areas.h"
#include "report/figure/settings.h"

/* `panels` is a set of Panel. False if there is nothing to show. `basemap` is NULL unless the model is a
 * grid. */
bool chart_draw(const Plot *plot, const Basemap *basemap, unsigned panels);
