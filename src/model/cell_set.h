/* Sets of cells, as runs of consecutive numbers: a rectangle costs a run for each row. */
#pragma once

#include "base/arena.h"
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t Cell;

typedef struct CellRun {
    Cell first;
    uint32_t length;
} CellRun;

/* Runs in rising order, which neither touch nor overlap. */
typedef struct CellSet {
    const CellRun *runs;
    size_t run_count;
    size_t size;
} CellSet;

/* The index of the run that has the cell, among runs in rising order; else `count`. */
size_t cell_runs_find(const CellRun *runs, size_t count, Cell cell);
bool cell_set_has(const CellSet *set, Cell cell);

/* A GArray of CellRun, in any order, from which to make a set. */
GArray *cell_runs_new(void);
void cell_runs_add(GArray *runs, Cell first, uint32_t length);
/* Orders by `first` whatever starts with a CellRun. */
int cell_run_compare(const void *left, const void *right);

/* The union of the runs, which it reorders. */
CellSet cell_set_of(Arena *arena, GArray *runs);
/* The cells of the set whose byte in `mask` is 1. It shares the set's runs if that is all of them. */
CellSet cell_set_within(Arena *arena, const CellSet *set, const uint8_t *mask);
CellSet cell_set_minus(Arena *arena, const CellSet *set, const CellSet *removed);
/* Sets the byte of each cell. */
void cell_set_paint(const CellSet *set, uint8_t *mask, uint8_t value);
