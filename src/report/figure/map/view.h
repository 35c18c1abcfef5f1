/* A grid on the page, and sets of its cells as shapes. */
#pragma once

#include "base/arena.h"
#include "model/grid.h"
#include "report/figure/map/lanes.h"
#include "report/figure/page/page.h"

typedef struct MapView {
    const Grid *grid;
    Box frame;
    double cell; /* a cell's side */
} MapView;

/* As large as it can be in the room, at the top and in the middle. */
MapView view_fit(const Grid *grid, Box room);
/* Whether the cells are too small to be drawn one by one. */
static inline bool view_is_fine(const MapView *view, const Page *page) {
    return view->cell < 0.55 * page->em;
}
/* How far a mark on a cell at the edge may stand out from the frame. */
static inline double view_overhang(const MapView *view, const Page *page) {
    return fmax(0.58 * page->em - view->cell / 5, 0);
}
Spot view_spot(const MapView *view, Cell cell);
Box view_box(const MapView *view, Cell cell);
/* Whether the box lies wholly on cells of the set. */
bool view_covers(const MapView *view, const CellSet *cells, Box box);

/* Outlines the set with the page's pen, `inset` points inside its edge. */
void view_outline(const MapView *view, const CellSet *cells, double inset, cairo_t *pen);
/* The Box around each connected part of the set. The caller unrefs the array. */
GArray *view_parts(const MapView *view, const CellSet *cells);
/* Paints the set: as a shape or, if it is too intricate for that, as a stencil in one colour. */
void view_paint(const MapView *view, const CellSet *cells, Page *page, Layer layer, Ink ink);
bool view_is_intricate(const CellSet *cells);

/* The cells whose entry in `marks` differs from that in `others`, or is 0 if there are no others. */
CellSet cells_unlike(const Grid *grid, const uint8_t *marks, const uint8_t *others, Arena *arena);
CellSet cells_listed(const Value *cells, size_t count, Arena *arena);
