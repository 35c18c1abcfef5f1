/* Which way a turning robot faces: a chevron beside its marker. */
#pragma once

#include "report/figure/map/occupancy.h"
#include "report/figure/plot.h"

/* A robot's marker. */
typedef struct HeadingAnchor {
    Point at;
    double radius;
    Colour colour;
    Occupancy *occupancy; /* or NULL */
} HeadingAnchor;

/* Each draws nothing for a robot that does not turn. */
void heading_draw(const Plot *plot, const Track *track, Time step, HeadingAnchor anchor);
/* Those that the machine may start with, unless that is all four. */
void headings_draw_initial(const Plot *plot, const Machine *machine, HeadingAnchor anchor);
