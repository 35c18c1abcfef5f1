#include "model/machine_evaluate.h"

#include "expr/evaluate.h"

typedef struct Place {
    const Machine *machine;
    Step step;
} Place;

static Value read_value(const void *context, VariableId variable, G_GNUC_UNUSED Frame frame) {
    const Place *place = context;
    return machine_value(place->machine, variable, place->step);
}

Value machine_evaluate(const Machine *machine, const Expr *expr, Step step) {
    return expr_evaluate(expr, read_value, &(Place){machine, step});
}
