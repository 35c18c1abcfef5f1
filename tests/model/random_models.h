/* Seeded models with the propositions p and q, as YAML for the caller to free. */
#pragma once

#include <glib.h>

#define PICK(random, list) list[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]

/* `degree` is the mean number of edges from a state. */
char *random_graph_yaml(GRand *random, int size, int degree);
char *random_grid_yaml(GRand *random);
/* The same with a robot. */
char *random_robot_grid_yaml(GRand *random);
