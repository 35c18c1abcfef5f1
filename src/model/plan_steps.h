/* What a Plan holds, for its readers to fill and plan.c to hold against a machine. */
#pragma once

#include "model/plan.h"

typedef enum Coordinates {
    COORDINATES_NONE,
    COORDINATES_CELLS,  /* as a result gives them: they must agree with the state's name */
    COORDINATES_EITHER, /* cells; on a map with world coordinates, metres if the plan has any decimals */
    COORDINATES_METRES,
} Coordinates;

/* It has a state's name, coordinates, or both. Beside the last two kinds, the name counts only off a grid. */
typedef struct PlanStep {
    uint32_t line, column;
    const char *state, *action; /* or NULL */
    Coordinates coordinates;
    double x, y;
} PlanStep;

struct Plan {
    Source *source;
    Arena *arena;
    GArray *steps;
    bool has_decimals;
};
