/* A trail is a line on the page that knows at which step it passes each of its points. */
#pragma once

#include "report/figure/page/geometry.h"

#include <cairo.h>
#include <glib.h>

typedef struct {
    Point at;
    double step;
} Waypoint;

typedef GArray Trail; /* of Waypoint, in order of step; never empty */

/* Where the trail is at a step; at its nearer end if the step is outside it. */
Point trail_at(const Trail *trail, double step);

/* Adds the trail as far as a step to cairo's path, with corners rounded to `radius`. */
void trail_trace(const Trail *trail, double step, double radius, cairo_t *cairo);
