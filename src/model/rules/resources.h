/* Finds the resources of model/resource.h by checking, on the table of steps, that each level simulates the
 * one below it. Without that table there are none. */
#pragma once

#include "model/rules/rules.h"

typedef struct RobotResource {
    MachineResource facts;
    size_t variable; /* its index */
    /* If it is dropped, these are by kept valuation and class. Each entry may be NO_LEVEL. */
    const uint32_t *least_before;   /* and then by move and by the level that the move must leave */
    const uint32_t *least_admitted; /* by `require` */
} RobotResource;

typedef struct Resources {
    RobotResource items[LIMIT_ROBOT_VARIABLES];
    size_t count;
    const GridMode *kept_after; /* by kept valuation, class and move, if any is dropped; or NO_MODE */
} Resources;

/* The rules remember them. */
const Resources *rules_resources(Rules *rules, Blocked blocked);

/* From the digit of a resource to its level, and back. */
static inline uint32_t resource_flip(const RobotResource *resource, uint32_t number) {
    return resource->facts.more_is_better ? number : resource->facts.level_count - 1 - number;
}
