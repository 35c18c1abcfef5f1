#include "engine/team/diagram.h"

#include <string.h>

static int by_rank(const void *left, const void *right) {
    const Stride *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static void expand(Team *team, Diagram *diagram, uint32_t id, GArray *strides) {
    const Pose *pose = pose_numbered(&diagram->poses, id);
    g_array_set_size(strides, 0);
    if (!pose_is_final(diagram->crew, pose)) strides_from(team, diagram->crew, pose, strides);
    g_array_sort(strides, by_rank);
    for (size_t i = 0; i < strides->len; i++) {
        const Stride *stride = &g_array_index(strides, Stride, i);
        Arc arc = {.to = pose_intern(&diagram->poses, diagram->crew, &stride->next)};
        memcpy(arc.actions, stride->actions, sizeof arc.actions);
        g_array_append_val(diagram->arcs, arc);
    }
    g_array_append_val(diagram->first_arcs, diagram->arcs->len);
    team->work->spent += strides->len;
}

static void mark_alive(Diagram *diagram) {
    diagram->alive = g_new(bool, diagram->poses.count);
    for (uint32_t id = diagram->poses.count; id--;) {
        diagram->alive[id] = pose_is_final(diagram->crew, pose_numbered(&diagram->poses, id));
        for (const Arc *arc = diagram_arcs(diagram, id); arc < diagram_arcs(diagram, id + 1); arc++)
            diagram->alive[id] |= diagram->alive[arc->to];
    }
}

Diagram *diagram_new(Team *team, const Crew *crew, size_t most_poses) {
    Diagram *diagram = g_new(Diagram, 1);
    *diagram = (Diagram){crew, .arcs = g_array_sized_new(false, false, sizeof(Arc), 1),
                         .first_arcs = g_array_new(false, true, sizeof(uint32_t))};
    g_array_set_size(diagram->first_arcs, 1);
    interner_init(&diagram->poses);
    g_autoptr(GArray) strides = g_array_new(false, false, sizeof(Stride));
    strides_to_start(team, crew, strides);
    for (size_t i = 0; i < strides->len; i++)
        pose_intern(&diagram->poses, crew, &g_array_index(strides, Stride, i).next);
    diagram->start_count = diagram->poses.count;
    for (uint32_t id = 0; diagram->poses.count <= most_poses && !work_exhausted(team->work); id++) {
        if (id == diagram->poses.count) {
            mark_alive(diagram);
            return diagram;
        }
        expand(team, diagram, id, strides);
    }
    diagram_free(diagram);
    return NULL;
}

void diagram_free(Diagram *diagram) {
    interner_clear(&diagram->poses);
    g_array_unref(diagram->arcs);
    g_array_unref(diagram->first_arcs);
    g_free(diagram->alive);
    g_free(diagram);
}
