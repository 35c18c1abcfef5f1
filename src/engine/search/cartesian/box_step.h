/* Formula progression on a box: its parts, by what they leave of a residual. The parts may overlap, since an
 * atom about moves or about several traces can have either value in one box. */
#pragma once

#include "engine/search/cartesian/box.h"

typedef struct BoxStepper BoxStepper;

typedef struct PartVisitor {
    /* May be NULL. It can narrow a part before its ties are revised, and returns false to skip it. */
    bool (*admits)(void *context, Residual rest, Box *part);
    void (*visit)(void *context, Residual rest, const Box *part);
    void *context;
} PartVisitor;

/* It lives as long as the arena. */
BoxStepper *box_stepper_new(Arena *arena, Solver *solver);
/* Trace partitioning (Rival and Mauborgne, 2007): from now on, each part lies in one class of the ties that
 * have few classes, such as one zone of a camera, and its `partition` says which. False if the body has no
 * such tie. */
bool box_stepper_partition(BoxStepper *stepper, Residual body);
/* The partition in which the residual reads the joint step, which has a step for each of its traces. */
uint32_t box_partition_of(const BoxStepper *stepper, Residual residual, const Step *steps);
/* Each joint step from the box begins in a part with the rest that it leaves, unless that has failed. */
void box_each_part(BoxStepper *stepper, Residual residual, const Box *box, const PartVisitor *visitor);
