/* A model, whatever file it came from. Each kind embeds this struct at the start of its own. */
#pragma once

#include "base/budget.h"
#include "base/diagnostics.h"
#include "expr/vocabulary.h"
#include "model/machine.h"

typedef enum ModelKind { MODEL_GRID, MODEL_GRAPH, MODEL_SYSTEM, MODEL_NETWORK } ModelKind;

typedef enum Command { COMMAND_UNSTATED, COMMAND_SYNTH, COMMAND_VERIFY } Command;

/* What a model can do at first. Where that cannot be told, it counts as moving. */
typedef enum ModelStart { START_MOVES, START_STUCK, START_MISSING } ModelStart;

typedef struct Model Model;

typedef struct ModelOps {
    const Machine *(*machine)(const Model *model, Range range, Budget *budget); /* NULL for MODEL_SYSTEM */
    void (*free)(Model *model);
} ModelOps;

/* A value that reports show beside each step: what a grid's observers see, a variable, or a cost. */
typedef struct ShownValue {
    const char *name;
    VariableId variable;
} ShownValue;

struct Model {
    const ModelOps *ops;
    ModelKind kind;
    const char *name; /* a title for figures, or NULL */
    Vocabulary vocabulary;
    const Grid *grid; /* for MODEL_GRID */
    const ShownValue *shown;
    size_t shown_count;
    double step_seconds; /* how long a step takes, for logs with times; or 0 */
    Command command;     /* what a dts.txt asks for */
    Span ctl;            /* the formula in a ddctl file, or NO_SPAN */
    /* A symbolic file's own properties, in its order. */
    const char *const *claim_names;
    size_t claim_count;
};

/* The machine of a finite model, which the model owns; the same pointer for the same range. A network
 * composes its product when first asked, and gives NULL if the budget stops that. */
static inline const Machine *model_machine(const Model *model, Range range, Budget *budget) {
    return model->ops->machine(model, range, budget);
}

static inline void model_free(Model *model) {
    if (model) model->ops->free(model);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)
