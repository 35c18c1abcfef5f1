/* Lays routes out so that those which share cells run side by side, like the lines of a metro map. */
#pragma once

#include "report/figure/page/trail.h"

typedef struct {
    int column, row; /* from the top left of the picture */
} Spot;

typedef GArray Route; /* of Spot, one for each step; never empty */

typedef struct {
    Point corner;  /* of the map on the page */
    double cell;   /* a cell's side */
    double gap;    /* between lanes, where the cell has room for that */
    double marker; /* how far apart the ends of trails should lie */
} LaneSizes;

/* A Trail for each Route. The caller unrefs the array. */
GPtrArray *lanes_lay_out(const GPtrArray *routes, LaneSizes sizes);
