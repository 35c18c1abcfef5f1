/* Every route of one crew on a settled calendar, as a layered graph of its poses. */
#pragma once

#include "engine/team/stride.h"

typedef struct Arc {
    uint32_t to;
    Symbol actions[MOST_MEMBERS];
} Arc;

typedef struct Diagram {
    const Crew *crew;
    Interner poses;     /* in the order of time */
    size_t start_count; /* the first poses are the starts */
    GArray *arcs;       /* by pose, the more promising first */
    GArray *first_arcs; /* for each pose, and one more */
    bool *alive;        /* some route passes through the pose */
} Diagram;

/* NULL if it has more poses than that, or the work is exhausted. The crew has no appointments. */
Diagram *diagram_new(Team *team, const Crew *crew, size_t most_poses);
void diagram_free(Diagram *diagram);

/* The arcs of a pose end where those of the next begin. A final pose has none. */
static inline const Arc *diagram_arcs(const Diagram *diagram, uint32_t pose) {
    return &g_array_index(diagram->arcs, Arc, g_array_index(diagram->first_arcs, uint32_t, pose));
}

static inline Step diagram_step(const Diagram *diagram, uint32_t from, const Arc *arc, size_t member) {
    return step_between(pose_numbered(&diagram->poses, from), arc->actions,
                        pose_numbered(&diagram->poses, arc->to), member);
}
