/* Sets of cells as a grid's YAML states them: a cell, a rectangle, a region's name, or a list of sets,
 * less what `except` names. */
#pragma once

#include "model/grid_model.h"
#include "model/read/document.h"

typedef struct NamedSet {
    const char *name;
    const Node *at; /* where it gets that name */
    CellSet cells;  /* walls may be among them */
    bool used;      /* another set has named it */
} NamedSet;

/* The regions that sets may name. */
typedef struct RegionTable {
    GPtrArray *sets;
    GHashTable *by_name;
} RegionTable;

RegionTable region_table_new(void);
void region_table_clear(RegionTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RegionTable, region_table_clear)
NamedSet *region_table_find(const RegionTable *table, const char *name);
/* Replaces a set of that name. Borrows `name`. */
void region_table_define(RegionTable *table, const Node *at, const char *name, CellSet cells);

typedef struct CellSetReader {
    const Document *document;
    GridModel *model;
    RegionTable *common, *own; /* of the model, and of the agent being read or NULL */
    size_t work;               /* the runs that sets have cost so far */
    bool has_warned;           /* of a rectangle past the edge */
} CellSetReader;

/* A single cell of the map. It must be free, unless `open` is NULL. */
bool cells_read_one(const CellSetReader *reader, const Node *node, const uint8_t *open, Cell *cell);
/* A set, walls and all. Its single cells must be free, unless `open` is NULL. */
bool cells_read(CellSetReader *reader, const Node *node, const uint8_t *open, CellSet *set);
/* The cells that are in a set for certain, before the regions that it names are known. */
bool cells_read_unnamed(CellSetReader *reader, const Node *node, CellSet *set);
/* Leaves out the cells whose byte in `mask` is 0. False, with an error at `node`, past the limit on work. */
bool cells_keep(CellSetReader *reader, const Node *node, const uint8_t *mask, CellSet *set);
/* What an observer sees of the zones, one for each key of the mapping. False as for cells_keep. */
bool cells_overlay(CellSetReader *reader, const Node *mapping, const Zone *zones, ZoneOverlay *overlay);

/* The cell [x, y] if it is on the map, and free unless `open` is NULL. Else an error for the caller to free.
 */
char *cell_or_error(const Grid *grid, const uint8_t *open, int64_t x, int64_t y, Cell *cell);
