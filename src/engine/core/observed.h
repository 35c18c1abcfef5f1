/* The machines on which a residual with `knows` can be read. */
#pragma once

#include "engine/core/work.h"
#include "engine/progression/residual.h"
#include "model/observer/product.h"

typedef struct ObservedMachines ObservedMachines;

/* It lives as long as the arena, and its observers count in `work`. */
ObservedMachines *observed_machines_new(Arena *arena, const Problem *problem, Work *work);
/* By frame: the problem's machine, observed for each `knows` that the residual may read of that trace. If it
 * reads none at all, this is `problem->machines`. */
const Machine *const *observed_machines_for(ObservedMachines *cache, const Residuals *store,
                                            Residual residual);

/* What the residual wants of each variable of the observed machine of that frame. */
void observed_preferences(const Residuals *store, Residual residual, const Machine *machine, Frame frame,
                          Preference *preferences);

/* A run of the problem's machine as one of `machine`, which may be observed. */
const Step *run_observed(Arena *arena, const Machine *machine, const Step *steps, size_t length);
/* A step of a machine that may be observed, as one of the problem's. */
static inline Step step_unobserved(const Machine *machine, Step step) {
    return step.state != NO_STATE && machine_is_observed(machine) ? machine_base_step(machine, step) : step;
}
static inline State state_unobserved(const Machine *machine, State state) {
    return step_unobserved(machine, (Step){.state = state, .to = state}).state;
}
