#include "model/robot_forms.h"

#include "model/grid_model.h"
#include "model/random_models.h"

/* Returns whether it has a robot. */
static bool forget_machines(GridModel *model, GridAgent *agent) {
    for (size_t i = 0; i < G_N_ELEMENTS(agent->machines); i++)
        arena_adopt(model->arena, g_steal_pointer(&agent->machines[i]), (GDestroyNotify)machine_free);
    return !robot_is_point(&agent->robot);
}

void model_draw_robot_form(Model *model, GRand *random, bool must_list) {
    static const size_t modes[] = {1, 1, 2, 4, 8};
    if (model->kind != MODEL_GRID) return;
    GridModel *grid = (GridModel *)model;
    bool has_robot = forget_machines(grid, &grid->whole);
    for (guint i = 0; i < grid->agents->len; i++) has_robot |= forget_machines(grid, grid->agents->pdata[i]);
    if (!has_robot) return;
    g_ptr_array_set_size(grid->rules, 0);
    grid->robot_sizes.most_modes = PICK(random, modes);
    if (!g_rand_int_range(random, 0, 8)) grid->robot_sizes.most_transitions = 2 * MOST_GRID_MOVES;
    if (!g_rand_int_range(random, 0, 5)) grid->robot_sizes.most_entries = 0;
    if (!g_rand_int_range(random, 0, 3) && !must_list) grid->robot_sizes.most_dense_states = 0;
}

void job_draw_robot_form(Job *job, GRand *random, bool must_list) {
    Task *task = job->tasks->pdata[0];
    model_draw_robot_form(job->model, random, must_list || task->spec->knowledge_count);
    for (Frame frame = 0; frame < task->spec->binder_count; frame++)
        task->machines[frame] = problem_world(&task->problem, frame);
}
