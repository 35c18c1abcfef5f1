/* Models from text, for the tests of readers and engines. */
#pragma once

#include "model/read/read.h"
#include "support/support.h"

/* The model in a file of that name among the scratch files. The test fails if it is refused. */
Model *load_model(const char *name, const char *text);
/* The machine of an agent, or of the model if `agent` is NULL. */
const Machine *machine_of(const Model *model, const char *agent, Variant variant);
/* The state with that name; the first, where several have it. */
State state_named(const Machine *machine, const char *name);

/* Each returns text that lasts until the tests end. */
/* "up:s_0_1 stay:s_1_1": the actions from a state and where they lead, with '!' after a crash. */
const char *describe_moves(const Machine *machine, State state);
const char *moves_from(const Machine *machine, const char *state);
/* The picture of a grid, rows parted by '/': '#' for a wall, '*' where the Boolean `variable` is true. */
const char *describe_cells(const Machine *machine, const char *variable);
const char *describe_value(const Machine *machine, const char *variable, State state);

typedef struct Refusal {
    const char *text;
    const char *place; /* "2:5" */
    const char *message;
} Refusal;

/* Checks that an error is at that place of that file, and has the message in it. */
void check_refusal(const char *error, const char *name, const Refusal *refusal);
void check_models_refused(const char *name, const Refusal *refusals, size_t count);
#define assert_models_refused(name, refusals) check_models_refused(name, refusals, G_N_ELEMENTS(refusals))
