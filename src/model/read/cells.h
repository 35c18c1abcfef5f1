/* Sets of cells as a grid's YAML states them: a cell, a rectangle, a region's name, or a list of sets,
 * less what `except` names. */
#pragma once

#include "model/grid_model.h"
#include "model/read/document.h"

typedef struct NamedSet {
    const char *name;
    CellSet cells; /* walls may be among them */
    bool used;     /* another set has named it */
} NamedSet;

/* The regions that sets may name. */
typedef struct Scope {
    GPtrArray *sets;
    GHashTable *by_name;
} Scope;

Scope scope_new(void);
void scope_clear(Scope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)
NamedSet *scope_find(const Scope *scope, const char *name);
/* Replaces a set of that name. Borrows `name`. */
void scope_define(Scope *scope, const char *name, CellSet cells);

typedef struct CellReader {
    const Document *document;
    GridModel *model;
    Scope *common, *own; /* of the model, and of the agent being read or NULL */
    size_t work;         /* the runs that sets have cost so far */
    bool has_warned;     /* of a rectangle past the edge */
} CellReader;

/* A single cell of the map. It must be free, unless `open` is NULL. */
bool cells_read_one(const CellReader *reader, const Node *node, const uint8_t *open, Cell *cell);
/* A set, walls and all. Its single cells must be free, unless `open` is NULL. */
bool cells_read(CellReader *reader, const Node *node, const uint8_t *open, CellSet *set);
/* The cells that are in a set whatever the regions are that it names. */
bool cells_read_unnamed(CellReader *reader, const Node *node, CellSet *set);
/* Leaves out the cells whose byte in `mask` is 0. False, with an error at `node`, past the limit on work. */
bool cells_keep(CellReader *reader, const Node *node, const uint8_t *mask, CellSet *set);
/* What an observer sees of the zones, one for each key of the mapping. False as for cells_keep. */
bool cells_overlay(CellReader *reader, const Node *mapping, const Zone *zones, ZoneOverlay *overlay);

/* The cell [x, y] if it is on the map, and free unless `open` is NULL. Else an error for the caller to free.
 */
char *cell_complaint(const Grid *grid, const uint8_t *open, int64_t x, int64_t y, Cell *cell);
