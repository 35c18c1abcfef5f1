/* Shades the cells that an observer holds possible, or those that satisfy a CTL formula. */
#pragma once

#include "report/figure/map/areas.h"
#include "report/figure/map/view.h"

/* `step` is that of a snapshot, or ABSENT for the map, whose shading follows the steps in an animation. */
void shading_draw(const Plot *plot, const Basemap *basemap, const MapView *view, Time step);
