/* Small maps side by side, each with the robots at one step and a short tail behind each. */
#pragma once

#include "report/figure/map/areas.h"

/* `steps` (Time) may be empty: then they are evenly spread, and one is that of the leak. */
void snapshots_draw(const Plot *plot, const Basemap *basemap, const GArray *steps);
