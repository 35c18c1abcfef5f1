#include "engine/unroll/encode/atoms.h"

#include "engine/core/ties.h"

enum { GATE_NANOSECONDS = 120, NODE_NANOSECONDS = 40, COLLISION_NANOSECONDS = 8 * GATE_NANOSECONDS };

/* A variable is read in the state where a step begins, or where it ends. */
typedef enum StepEnd { BEFORE_STEP, AFTER_STEP } StepEnd;

/* Values are sorted, and the order of symbols must not depend on what else the process has interned. */
static Value ranked(const AtomEncoder *atoms, Sort sort, Value value) {
    return sort.kind == SORT_SYMBOL ? interner_add(atoms->composition->ranks, WORDS(value)) : value;
}

static OrderInt coordinate_of(Aig *aig, const CopyLayer *layer, int axis) {
    const int32_t count = box_side(&layer->box, axis), low = layer->box.low[axis];
    OrderValue *values = ARENA_NEW(aig->arena, OrderValue, count);
    for (int32_t i = 0; i < count; i++)
        values[i] = (OrderValue){.value = low + i, .at_least = layer_at_least(layer, axis, low + i)};
    return order_from_thresholds(aig, values, count);
}

typedef struct ValuedItem {
    Value value;
    uint32_t item; /* a node, or the literal of a kind */
} ValuedItem;

static int compare_items(const void *left, const void *right) {
    const ValuedItem *a = left, *b = right;
    if (a->value != b->value) return a->value < b->value ? -1 : 1;
    return (a->item > b->item) - (a->item < b->item);
}

typedef enum ItemKind { ITEMS_ARE_NODES, ITEMS_ARE_LITERALS } ItemKind;

/* The value of the one item that is true, or at which the run is. */
static OrderInt one_of(const TraceCopy *copy, Time step, ValuedItem *all, size_t count, ItemKind kind) {
    Aig *aig = copy->aig;
    qsort(all, count, sizeof *all, compare_items);
    work_spend(aig->work, count * NODE_NANOSECONDS);
    g_autofree uint32_t *group = g_new(uint32_t, count);
    g_autofree OrderValue *values = g_new(OrderValue, count);
    size_t value_count = 0;
    for (size_t first = 0, size; first < count; first += size) {
        OrderValue found = {.value = all[first].value, .is = LIT_TRUE};
        for (size = 0; first + size < count && all[first + size].value == found.value; size++)
            group[size] = all[first + size].item;
        if (size < count)
            found.is = kind == ITEMS_ARE_LITERALS ? aig_or(aig, group, size)
                                                  : copy_is_among(copy, step, group, size);
        values[value_count++] = found;
    }
    return order_from_direct(aig, arena_copy(aig->arena, values, value_count * sizeof *values), value_count);
}

/* Groups the layer's kinds by their action, or its nodes by the value of another variable. */
static OrderInt grouped(AtomEncoder *atoms, const TraceCopy *copy, Time step, VariableId variable,
                        Sort sort) {
    const CopyLayer *layer = &copy->layers[step];
    const bool of_kinds = variable == VAR_ACTION;
    const size_t count = of_kinds ? layer->kinds.count : layer->node_count;
    g_autofree ValuedItem *all = g_new(ValuedItem, count);
    for (size_t i = 0; i < count; i++) {
        const Value value = of_kinds ? layer_kind(copy, layer, i)->action
                                     : node_value(copy->graph, layer->nodes[i], variable);
        all[i] = (ValuedItem){ranked(atoms, sort, value), of_kinds ? layer->kinds.lits[i] : layer->nodes[i]};
    }
    return one_of(copy, step, all, count, of_kinds ? ITEMS_ARE_LITERALS : ITEMS_ARE_NODES);
}

/* Adds, for each value, that the run takes that kind of edge from a node where the cost has the value. */
static void add_cost_cases(const TraceCopy *copy, Time step, size_t kind, ValuedItem *nodes, size_t count,
                           GArray *cases) {
    qsort(nodes, count, sizeof *nodes, compare_items);
    g_autofree NodeId *group = g_new(NodeId, count);
    for (size_t first = 0, size; first < count; first += size) {
        for (size = 0; first + size < count && nodes[first + size].value == nodes[first].value; size++)
            group[size] = nodes[first + size].item;
        const Lit there = size < count ? copy_is_among(copy, step, group, size) : LIT_TRUE;
        const ValuedItem found = {nodes[first].value,
                                  AND(copy->aig, copy->layers[step].kinds.lits[kind], there)};
        g_array_append_val(cases, found);
    }
}

/* A cost depends on both the node and the kind of edge. */
static OrderInt cost_at(const TraceCopy *copy, Time step, VariableId variable) {
    const FactoredGraph *graph = copy->graph;
    const CopyLayer *layer = &copy->layers[step];
    g_autoptr(Arena) scratch = arena_new();
    GArray **nodes = ARENA_NEW(scratch, GArray *, graph->kind_count),
           *cases = arena_array(scratch, sizeof(ValuedItem));
    for (size_t i = 0; i < layer->kinds.count; i++)
        nodes[layer->kinds.numbers[i]] = arena_array(scratch, sizeof(ValuedItem));
    for (size_t i = 0; i < layer->node_count; i++) {
        FOR_EDGES_FROM(edge, graph, layer->nodes[i]) {
            const ValuedItem node = {machine_value(graph->machine, variable, edge_step(graph, edge)),
                                     layer->nodes[i]};
            if (nodes[graph->kind_of[edge]]) g_array_append_val(nodes[graph->kind_of[edge]], node);
            work_spend(copy->aig->work, NODE_NANOSECONDS);
        }
    }
    for (size_t i = 0; i < layer->kinds.count; i++) {
        const GArray *own = nodes[layer->kinds.numbers[i]];
        add_cost_cases(copy, step, i, (ValuedItem *)own->data, own->len, cases);
    }
    return one_of(copy, step, (ValuedItem *)cases->data, cases->len, ITEMS_ARE_LITERALS);
}

static OrderInt variable_at(AtomEncoder *atoms, Frame frame, VariableId variable, Sort sort, StepEnd end) {
    const TraceBinding *binding = &atoms->bindings[frame];
    const FactoredGraph *graph = atoms->composition->traces[frame].graph;
    if (binding->run) {
        Step step = edge_step(graph, binding->run[atoms->retiming.own_steps[frame]]);
        if (end == AFTER_STEP) step.state = step.to;
        return order_constant(ranked(atoms, sort, machine_value(graph->machine, variable, step)));
    }
    const Time step = atoms->retiming.own_steps[frame] + (end == AFTER_STEP);
    OrderInt *number;
    if (interner_recall(&atoms->variables, WORDS(frame, variable, step), &number)) return *number;
    if (graph->machine->grid && (variable == VAR_X || variable == VAR_Y))
        *number =
            coordinate_of(atoms->aig, &binding->copy->layers[step], variable == VAR_X ? AXIS_X : AXIS_Y);
    else if (variable_is_cost(variable))
        *number = cost_at(binding->copy, step, variable);
    else
        *number = grouped(atoms, binding->copy, step, variable, sort);
    return *number;
}

OrderInt atoms_action(AtomEncoder *atoms, Frame frame, Time step) {
    atoms->retiming.own_steps[frame] = step;
    return variable_at(atoms, frame, VAR_ACTION, SORT(SORT_SYMBOL), BEFORE_STEP);
}

/* A factor of a position: a coordinate of a cell, or the name of a graph's state. */
static OrderInt factor(AtomEncoder *atoms, const Expr *position, int axis, StepEnd end) {
    if (position->op == EXPR_CONST) {
        const Grid *grid = atoms->composition->machines[0]->grid;
        return order_constant((axis == AXIS_X ? grid_x : grid_y)(grid, (Cell)position->value));
    }
    if (position->sort.kind != SORT_CELL)
        return variable_at(atoms, position->frame, VAR_POS, position->sort, end);
    return variable_at(atoms, position->frame, axis == AXIS_X ? VAR_X : VAR_Y, SORT(SORT_INT), end);
}

static Lit same_factor(AtomEncoder *atoms, int axis, const Expr *a, StepEnd a_end, const Expr *b,
                       StepEnd b_end) {
    const OrderInt left = factor(atoms, a, axis, a_end), right = factor(atoms, b, axis, b_end);
    return order_equal(atoms->aig, left, right, a->sort.kind == SORT_CELL);
}

/* Whether one step comes from the node that the other is bound for. */
static Lit leaves_destination(AtomEncoder *atoms, Frame one, Frame other) {
    const OrderInt origin = variable_at(atoms, one, VAR_ORIGIN, SORT(SORT_INT), BEFORE_STEP);
    const OrderInt destination = variable_at(atoms, other, VAR_DESTINATION, SORT(SORT_INT), AFTER_STEP);
    return order_equal(atoms->aig, origin, destination, false);
}

static Lit collide_on_graph(AtomEncoder *atoms, const Expr *a, const Expr *b) {
    const Lit together = same_factor(atoms, AXIS_X, a, BEFORE_STEP, b, BEFORE_STEP);
    const Lit there = leaves_destination(atoms, a->frame, b->frame);
    const Lit back = leaves_destination(atoms, b->frame, a->frame);
    const Lit on_loop = leaves_destination(atoms, a->frame, a->frame);
    return OR(atoms->aig, together, AND(atoms->aig, there, back, lit_not(on_loop)));
}

/* Two steps swap or cross if, on each axis, they have the same two ends. */
static Lit collide(AtomEncoder *atoms, const Expr *a, const Expr *b) {
    if (a->sort.kind != SORT_CELL) return collide_on_graph(atoms, a, b);
    Aig *aig = atoms->aig;
    Lit together = LIT_TRUE, crossing = LIT_TRUE;
    for (int axis = 0; axis < AXES; axis++) {
        const Lit now = same_factor(atoms, axis, a, BEFORE_STEP, b, BEFORE_STEP);
        const Lit next = same_factor(atoms, axis, a, AFTER_STEP, b, AFTER_STEP);
        const Lit there = same_factor(atoms, axis, a, AFTER_STEP, b, BEFORE_STEP);
        const Lit back = same_factor(atoms, axis, a, BEFORE_STEP, b, AFTER_STEP);
        const Lit alongside = AND(aig, now, next), opposed = AND(aig, there, back);
        together = AND(aig, together, now);
        crossing = AND(aig, crossing, OR(aig, alongside, opposed));
    }
    return OR(aig, together, crossing);
}

static Lit apart(AtomEncoder *atoms, const Expr *atom) {
    g_auto(LitVector) pairs = {0};
    for (size_t i = 1; i < atom->count && work_charge(atoms->aig->work, i * COLLISION_NANOSECONDS); i++)
        for (size_t j = 0; j < i; j++)
            lits_add(&pairs, lit_not(collide(atoms, atom->args[i], atom->args[j])));
    return aig_and(atoms->aig, pairs.items, pairs.count);
}

static OrderInt axis_distance(AtomEncoder *atoms, const Expr *a, const Expr *b, int axis) {
    const OrderInt left = factor(atoms, a, axis, BEFORE_STEP), right = factor(atoms, b, axis, BEFORE_STEP);
    return order_absolute(atoms->aig, order_difference(atoms->aig, left, right));
}

static OrderInt number_of(AtomEncoder *atoms, const Expr *expr) {
    if (expr->op == EXPR_CONST) return order_constant(ranked(atoms, expr->sort, expr->value));
    if (expr->op == EXPR_VAR) return variable_at(atoms, expr->frame, expr->variable, expr->sort, BEFORE_STEP);
    OrderInt sum = order_constant(0);
    for (int i = 0; i < (int)expr->count && !work_exhausted(atoms->aig->work); i++) {
        const OrderInt term = expr->op == EXPR_DIST ? axis_distance(atoms, expr->args[0], expr->args[1], i)
                                                    : number_of(atoms, expr->args[i]);
        sum = (expr->op == EXPR_SUB && i > 0 ? order_difference : order_sum)(atoms->aig, sum, term);
    }
    return sum;
}

/* Connectives come here only as the sides of an equivalence. */
static Lit encode_atom(AtomEncoder *atoms, const Expr *atom) {
    Aig *aig = atoms->aig;
    if (atom->op == EXPR_CONST) return lit_of_bool(atom->value);
    if (atom->op == EXPR_VAR) return order_equal(aig, number_of(atoms, atom), order_constant(true), false);
    if (atom->op == EXPR_APART) return apart(atoms, atom);
    if (atom->args[0]->sort.kind == SORT_BOOL) {
        g_autofree Lit *parts = g_new0(Lit, atom->count);
        for (size_t i = 0; i < atom->count; i++) parts[i] = encode_atom(atoms, atom->args[i]);
        return connective_encode(aig, atom, parts);
    }
    const Expr *a = atom->args[0], *b = atom->args[1];
    if (a->sort.kind == SORT_CELL) {
        const Lit column = same_factor(atoms, AXIS_X, a, BEFORE_STEP, b, BEFORE_STEP);
        return AND(aig, column, same_factor(atoms, AXIS_Y, a, BEFORE_STEP, b, BEFORE_STEP));
    }
    const OrderInt left = number_of(atoms, a), right = number_of(atoms, b);
    if (atom->op == EXPR_EQ) return order_equal(aig, left, right, a->sort.kind == SORT_INT);
    return atom->op == EXPR_LE ? order_at_most(aig, left, right) : lit_not(order_at_most(aig, right, left));
}

static Lit read_at_own_steps(void *context, const Expr *atom) {
    AtomEncoder *atoms = context;
    size_t known = 0;
    for (; known < atom->support->count && atoms->bindings[atom->support->frames[known]].run; known++) {
        const Frame frame = atom->support->frames[known];
        const EdgeId edge = atoms->bindings[frame].run[atoms->retiming.own_steps[frame]];
        atoms->known.steps[frame] = edge_step(atoms->composition->traces[frame].graph, edge);
    }
    if (known == atom->support->count) return lit_of_bool(joint_step_evaluate(&atoms->known, atom));
    const size_t before = aig_size(atoms->aig);
    const Lit lit = encode_atom(atoms, atom);
    work_spend(atoms->aig->work, (aig_size(atoms->aig) - before) * GATE_NANOSECONDS);
    return lit;
}

OrderInt atoms_number(AtomEncoder *atoms, const Expr *expr, Time step) {
    for (size_t i = 0; i < expr->support->count; i++)
        atoms->retiming.own_steps[expr->support->frames[i]] = step;
    if (expr->sort.kind != SORT_BOOL) return number_of(atoms, expr);
    const OrderValue values[] = {{.value = 0}, {.value = 1, .at_least = read_at_own_steps(atoms, expr)}};
    return order_from_thresholds(atoms->aig, arena_copy(atoms->aig->arena, values, sizeof values), 2);
}

AtomEncoder *atoms_new(const FiniteComposition *composition, Aig *aig, const TraceBinding *bindings) {
    const size_t count = composition->spec->binder_count;
    AtomEncoder *atoms = ARENA_NEW(aig->arena, AtomEncoder, 1);
    *atoms = (AtomEncoder){
        .composition = composition,
        .aig = aig,
        .bindings = bindings,
        .retiming = {aig, bindings[count].pauses, ARENA_NEW(aig->arena, Time, count), read_at_own_steps,
                     atoms},
        .known = {.machines = composition->machines, .steps = ARENA_NEW(aig->arena, Step, count)}};
    interner_init_in(aig->arena, &atoms->variables, sizeof(OrderInt));
    return atoms;
}

bool atoms_are_bound(const AtomEncoder *atoms, const Expr *atom) {
    for (size_t i = 0; i < atom->support->count; i++) {
        const TraceBinding *binding = &atoms->bindings[atom->support->frames[i]];
        if (!binding->run && !binding->copy) return false;
    }
    return atoms->retiming.pauses != NULL;
}

static bool is_true_by_skolem_function(const AtomEncoder *atoms, const Expr *atom, Time step) {
    if (atom->support->count != 2 || atoms->composition->spec->timing.present) return false;
    const SkolemFunction *skolem = atoms->bindings[atom->support->frames[1]].skolem;
    if (!skolem || skolem->leader != atom->support->frames[0]) return false;
    if (tie_equates(atom, VAR_ACTION)) return skolem->can_always_follow && skolem->follows[step];
    return step == 0 && skolem->starts_alike && tie_equates(atom, VAR_POS);
}

Lit atoms_read(void *context, const Expr *atom, Time step) {
    AtomEncoder *atoms = context;
    if (is_true_by_skolem_function(atoms, atom, step)) return LIT_TRUE;
    return atoms_are_bound(atoms, atom) ? retiming_read(&atoms->retiming, atom, step) : aig_input(atoms->aig);
}

EncodedBody partially_evaluate(const FiniteComposition *composition, const TraceBinding *bindings,
                               const Formula *formula, BodyHorizon horizon) {
    g_autoptr(Aig) scratch = aig_new(composition->work);
    AtomEncoder *atoms = atoms_new(composition, scratch, bindings);
    return body_encode(scratch,
                       &(BodyQuery){formula, horizon, composition->earliest, atoms_read, atoms, NULL});
}
