/* Seeded robots with state, as YAML. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The keys of a robot that reads p and q, a line for each after `indent`, without `moves` and `blocked`. It
 * has the number `fuel`, the Boolean `key` and the cost `effort`, and may start in any cell. */
void write_random_robot(GRand *random, bool is_turning, const char *indent, GString *out);
