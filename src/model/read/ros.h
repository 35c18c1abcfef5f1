/* The maps of ROS's map_server: a YAML file that names an image. */
#pragma once

#include "model/grid_model.h"
#include "model/read/document.h"

typedef struct CellSize {
    double metres;
    Span at; /* NO_SPAN: a cell is a pixel */
} CellSize;

/* NULL after an error. */
GridModel *ros_map(const Document *document, CellSize size, bool y_up);
enum { DARKNESS_OF_BLACK = 100 };

/* For each cell, the greatest darkness of an image as large as the map's. It lies in the model's
 * arena. NULL after an error. */
const uint8_t *ros_cost_image(const Document *document, const Node *name, GridModel *model);
