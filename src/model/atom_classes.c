#include "model/atom_classes.h"

#include "model/joint_step.h"

/* In every mode. */
static void mark_cell(const Machine *machine, Cell cell, BitSet *starts) {
    for (size_t state = cell; state <= machine->state_count; state += machine->grid->cell_count)
        bitset_add(starts, (State)state);
}

/* The cells that have that coordinate, and whose predecessors do not. */
static void mark_coordinate(const Machine *machine, VariableId axis, Value value, BitSet *starts) {
    const Grid *grid = machine->grid;
    if (value < -1 || value > (axis == VAR_X ? grid->width : grid->height)) return;
    if (axis == VAR_Y) mark_cell(machine, (Cell)(value + 1) * grid->stride, starts);
    for (Cell cell = (Cell)(value + 1); axis == VAR_X && cell < grid->cell_count; cell += grid->stride)
        mark_cell(machine, cell, starts);
}

/* `pos` and `x` change at every state and `y` in every row, but a comparison of one with a constant only at
 * that cell, column or row. False for any other expression. */
static bool mark_comparison(const Machine *machine, const Expr *expr, BitSet *starts) {
    if (expr->op == EXPR_EQ && expr->args[0]->op == EXPR_VAR && expr->args[0]->variable == VAR_POS &&
        expr->args[1]->op == EXPR_CONST) {
        mark_cell(machine, (Cell)expr->args[1]->value, starts);
        mark_cell(machine, (Cell)expr->args[1]->value + 1, starts);
        return true;
    }
    LinearConstraint constraint;
    if (!linear_constraint_of(expr, true, &constraint) || constraint.count != 1) return false;
    const LinearTerm term = constraint.terms[0];
    const VariableId axis = term.expr->variable;
    if (term.weight != 1 || term.expr->op != EXPR_VAR || (axis != VAR_X && axis != VAR_Y)) return false;
    const Value changes[] = {-1, constraint.range.least, constraint.range.most + 1};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) mark_coordinate(machine, axis, changes[i], starts);
    return true;
}

void atom_mark_changes(const Machine *machine, const Expr *expr, Frame frame, BitSet *starts) {
    if (!support_has(expr->support, frame) ||
        (machine_roams(machine) && mark_comparison(machine, expr, starts)))
        return;
    if (expr->op == EXPR_VAR) machine_mark_changes(machine, expr->variable, starts);
    for (size_t i = 0; i < expr->count; i++) atom_mark_changes(machine, expr->args[i], frame, starts);
}

bool atom_classes_find(AtomClasses *classes, const Machine *machine, const Expr *const *exprs, size_t count,
                       Symbol action, size_t most, EvaluationMeter *meter, void *context) {
    *classes = (AtomClasses){.values = interner_new(0)};
    g_auto(BitSet) marks = bitset_new(count ? machine->state_count + 1 : 0);
    for (size_t i = 0; i < count; i++) {
        g_assert(exprs[i]->support->count <= 1);
        atom_mark_changes(machine, exprs[i], exprs[i]->support->count ? exprs[i]->support->frames[0] : 0,
                          &marks);
    }
    const Bits starts = bitset_bits(&marks);
    g_autofree Value *values = g_new0(Value, count + 1);
    for (State state = 0; state < machine->state_count;) {
        bool changed = state == 0;
        for (size_t i = 0; i < count; i++) {
            const Value value = machine_evaluate(machine, exprs[i], (Step){state, action, state});
            changed |= value != values[i];
            values[i] = value;
        }
        if (changed)
            VECTOR_PUSH(&classes->intervals)->class = interner_add(&classes->values, (const void *)values,
                                                                   count * sizeof *values / sizeof(uint32_t));
        const State next = bits_next(starts, state + 1);
        state = MIN(next, machine->state_count);
        classes->intervals.items[classes->intervals.count - 1].end = state;
        if ((meter && !meter(context, count)) || classes->values.count > most) return false;
    }
    return true;
}

void atom_classes_clear(AtomClasses *classes) {
    interner_clear(&classes->values);
    vector_clear(&classes->intervals);
}

static int locate_state(const void *key, const void *item) {
    const State state = ((const ClassInterval *)key)->end;
    const ClassInterval *interval = item;
    return state >= interval->end ? 1 : -(state < interval[-1].end);
}

uint32_t atom_class_of(const AtomClasses *classes, State state) {
    const ClassInterval *first = classes->intervals.items;
    if (state < first->end) return first->class;
    const ClassInterval *interval = bsearch(&(ClassInterval){.end = state}, first + 1,
                                            classes->intervals.count - 1, sizeof *interval, locate_state);
    return interval->class;
}
