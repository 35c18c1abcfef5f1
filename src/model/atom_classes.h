/* The states of a machine in classes that some expressions cannot tell apart. The expressions are evaluated
 * once for each interval of consecutive states on which what they read stays the same, not once for each
 * state. */
#pragma once

#include "base/vector.h"
#include "model/machine.h"

/* It begins where the one before it ends. */
typedef struct ClassInterval {
    State end;
    uint32_t class;
} ClassInterval;

/* Classes are numbered in the order of their first states. A class may contain the numbers of wall cells,
 * which are no states. */
typedef struct AtomClasses {
    Interner values; /* of the expressions, in each class; `values.count` is the number of classes */
    VECTOR(ClassInterval) intervals;
} AtomClasses;

/* Counts that many evaluations, and returns whether to go on. */
typedef bool EvaluationMeter(void *context, size_t evaluations);

/* Each expression reads one trace, as this machine. Of its moves it may read the action, which is taken to be
 * `action`, and on a grid the costs. False if there are more than
 * `most` classes, or the meter, which may be NULL, stops it. It must be cleared either way. */
bool atom_classes_find(AtomClasses *classes, const Machine *machine, const Expr *const *exprs, size_t count,
                       Symbol action, size_t most, EvaluationMeter *meter, void *context);
void atom_classes_clear(AtomClasses *classes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AtomClasses, atom_classes_clear)

static inline Value atom_class_value(const AtomClasses *classes, uint32_t class, size_t expr) {
    Value value;
    memcpy(&value, (const char *)classes->values.sequences[class]->words + expr * sizeof value, sizeof value);
    return value;
}

static inline State class_interval_first(const AtomClasses *classes, const ClassInterval *interval) {
    return interval > classes->intervals.items ? interval[-1].end : 0;
}

uint32_t atom_class_of(const AtomClasses *classes, State state);

/* The first state of each interval on which what `expr` reads from the trace in `frame` stays the same. It
 * may read other traces too. `starts` has room for one more than the machine's states. */
void atom_mark_changes(const Machine *machine, const Expr *expr, Frame frame, BitSet *starts);
