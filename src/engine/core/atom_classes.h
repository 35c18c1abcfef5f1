/* The classes of model/atom_classes.h, found within an engine's work. */
#pragma once

#include "engine/core/work.h"
#include "model/atom_classes.h"

static inline bool charge_evaluations(void *work, size_t evaluations) {
    enum { EVALUATION_NANOSECONDS = 32 };
    return work_charge(work, evaluations * EVALUATION_NANOSECONDS);
}

/* Of expressions that read no move. */
static inline bool atom_classes_init(AtomClasses *classes, const Machine *machine, const Expr *const *exprs,
                                     size_t count, size_t most, Work *work) {
    return atom_classes_find(classes, machine, exprs, count, 0, most, charge_evaluations, work);
}
