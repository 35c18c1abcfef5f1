/* A grid as a model. A reader makes one, opens its cells, adds regions, observers and agents, and finishes
 * it. Machines are made when they are first asked for. */
#pragma once

#include "model/model.h"
#include "model/path_follower.h"
#include "model/rules/rules.h"
#include "model/zones.h"

/* The model itself, or one of its agents. */
typedef struct GridAgent {
    Terrain terrain;
    Robot robot;
    CellSet initial; /* of free cells */
    Path path;

    size_t first_region, region_count; /* its own, among the model's */
    /* By Blocked: its machine without the robot, and with it unless that is a point. */
    Machine *sites[BLOCKED_CRASH + 1], *machines[BLOCKED_CRASH + 1];
    Machine *on_path;
    State *initial_states;
} GridAgent;

/* The image of a ROS map, and the side of a cell, in pixels. All 0 for any other map. */
typedef struct MapPixels {
    size_t width, height, cell;
} MapPixels;

typedef struct GridModel {
    Model model;
    Grid grid;
    uint8_t *open; /* grid.open, for a reader to write */
    MapPixels pixels;
    Arena *arena;
    Signature *signature;
    ExprPool *exprs; /* of the robots */
    GArray *regions, *observers;
    GridAgent whole;
    GPtrArray *agents, *agent_names;
    GHashTable *zone_maps; /* by variable */
    GPtrArray *rules;      /* each once, for the agents that share them */
    RobotSizes robot_sizes;
    GMutex lock; /* for making machines */
} GridModel;

/* All walls, with `moves: four` and no initial cell. */
GridModel *grid_model_new(int width, int height, bool y_up);
void grid_model_free(GridModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GridModel, grid_model_free)

/* The `width` bytes of a row of the picture, counted from its top. */
static inline uint8_t *grid_model_row(GridModel *model, int row) {
    return model->open + grid_cell(&model->grid, 0, grid_flip(&model->grid, row));
}
void grid_model_open_all(GridModel *model);

/* A copy of `whole`. The regions that are added until the next agent are its own. */
GridAgent *grid_model_add_agent(GridModel *model, const char *name);
/* Those of the model come before any agent. `cells` are free, and lie in the model's arena. */
void grid_model_add_region(GridModel *model, const char *name, CellSet cells);
/* An observer of VAR_X, VAR_Y or a robot's variable. */
void grid_model_observe_value(GridModel *model, const char *name, VariableId seen);
/* The overlay lies in the model's arena. */
void grid_model_observe_zones(GridModel *model, const char *name, const ZoneOverlay *overlay);

/* Whether some initial state meets `require`, once the agent is complete. */
bool grid_model_has_start(GridModel *model, GridAgent *agent);

/* Makes the machine of an agent with a path, once it has its robot and a start. */
bool grid_model_follow_path(GridModel *model, GridAgent *agent, PathFault *fault);
/* Of the model as it is so far. */
Vocabulary grid_model_vocabulary(const GridModel *model);
/* Takes the model. */
Model *grid_model_finish(GridModel *model);
