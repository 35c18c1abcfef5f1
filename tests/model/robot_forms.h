/* Small robots in the forms that are meant for large ones. */
#pragma once

#include "job/job.h"

/* The machines that the model gives from now on are made with sizes (rules/rules.h) that are drawn small. So
 * they mostly have an abstraction, and may lack tables or, unless they must be listed, number their states as
 * they are met. It does nothing, and draws nothing, unless the model is a grid with a robot. */
void model_draw_robot_form(Model *model, GRand *random, bool must_list);
/* The same for the first task of a prepared job. */
void job_draw_robot_form(Job *job, GRand *random, bool must_list);
