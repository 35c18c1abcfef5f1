#include "engine/core/ties.h"

/* Bounds on where the first trace is, seen from the second. */
typedef struct Offsets {
    ValueRange x, y;
    Value distance;
} Offsets;

enum { DEEPEST = 4 }; /* of connectives that are looked into, since an expression may share its parts */

static bool is_variable(const Expr *expr, VariableId variable) {
    return expr->op == EXPR_VAR && expr->variable == variable;
}

static bool is_difference(const LinearConstraint *constraint, VariableId variable) {
    const LinearTerm *terms = constraint->terms;
    return constraint->count == 2 && is_variable(terms[0].expr, variable) && terms[0].weight == 1 &&
           is_variable(terms[1].expr, variable) && terms[1].weight == -1;
}

static bool is_distance(const LinearConstraint *constraint) {
    return constraint->count == 1 && constraint->terms[0].expr->op == EXPR_DIST &&
           constraint->terms[0].weight == 1;
}

static Value magnitude(ValueRange range) { return MAX(-range.least, range.most); }
static Value farthest(Offsets offsets) {
    return MIN(offsets.distance, magnitude(offsets.x) + magnitude(offsets.y));
}

static ValueRange hull(ValueRange a, ValueRange b) {
    return (ValueRange){MIN(a.least, b.least), MAX(a.most, b.most)};
}

static Offsets offsets_when(const Expr *state, bool value, int depth) {
    Offsets offsets = {ALL_VALUES, ALL_VALUES, NO_VALUE_LIMIT};
    LinearConstraint constraint;
    if (state->support->count < 2 || depth > DEEPEST) return offsets;
    if (state->op == EXPR_NOT) return offsets_when(state->args[0], !value, depth);
    if (state->op == EXPR_AND || state->op == EXPR_OR) {
        const bool needs_all = state->op == (value ? EXPR_AND : EXPR_OR);
        offsets = offsets_when(state->args[0], value, depth + 1);
        for (size_t i = 1; i < state->count; i++) {
            const Offsets part = offsets_when(state->args[i], value, depth + 1);
            if (needs_all)
                offsets = (Offsets){value_range_meet(offsets.x, part.x), value_range_meet(offsets.y, part.y),
                                    MIN(offsets.distance, part.distance)};
            else
                offsets = (Offsets){hull(offsets.x, part.x), hull(offsets.y, part.y),
                                    MAX(farthest(offsets), farthest(part))};
        }
    } else if (linear_constraint_of(state, value, &constraint) && !constraint.outside) {
        if (is_distance(&constraint)) offsets.distance = constraint.range.most;
        if (is_difference(&constraint, VAR_X)) offsets.x = constraint.range;
        if (is_difference(&constraint, VAR_Y)) offsets.y = constraint.range;
    } else if (value && state->op == EXPR_EQ && is_variable(state->args[0], VAR_POS) &&
               is_variable(state->args[1], VAR_POS)) {
        offsets.distance = 0;
    }
    return offsets;
}

static bool equates(const Expr *state) {
    return state->op == EXPR_EQ && state->args[0]->op == EXPR_VAR &&
           is_variable(state->args[1], state->args[0]->variable);
}

static bool separates(const Expr *state) {
    const bool value = state->op != EXPR_NOT;
    const Expr *atom = value ? state : state->args[0];
    LinearConstraint constraint;
    if (equates(atom)) return !value && atom->args[0]->variable == VAR_POS;
    if (!linear_constraint_of(atom, value, &constraint) || !is_distance(&constraint)) return false;
    return constraint.outside ? constraint.range.least == 0
                              : constraint.range.least == 1 && constraint.range.most == NO_VALUE_LIMIT;
}

Tie tie_of(const Expr *state) {
    if (state->support->count != 2) return (Tie){.reach = NO_REACH};
    const Value reach = farthest(offsets_when(state, true, 0));
    return (Tie){.first = state->support->frames[0],
                 .second = state->support->frames[1],
                 .equates = equates(state),
                 .variable = equates(state) ? state->args[0]->variable : 0,
                 .separates = separates(state),
                 .reach = (int32_t)CLAMP(reach, 0, NO_REACH)};
}

bool ring_of(const Expr *atom, Ring *ring) {
    enum { DIAGONAL_SWAP = 2 };
    LinearConstraint constraint;
    if (atom->support->count != 2) return false;
    if (atom->op == EXPR_APART && atom->count == 2)
        *ring = (Ring){{0, DIAGONAL_SWAP}, .usual = true};
    else if (equates(atom) && atom->args[0]->variable == VAR_POS)
        *ring = (Ring){{0, 0}, .is_exact = true};
    else if (linear_constraint_of(atom, true, &constraint) && is_distance(&constraint))
        *ring = (Ring){constraint.range, constraint.outside, true};
    else
        return false;
    return true;
}

typedef struct CouplingScan {
    FrameSet among;
    GHashTable *seen;
    Coupling found;
} CouplingScan;

static bool is_worth_a_look(const CouplingScan *scan, const void *part, const Support *support) {
    const FrameSet read = support->set & scan->among;
    const bool reads_two = read & (read - 1) || read >> EXACT_FRAMES;
    return reads_two && g_hash_table_add(scan->seen, (void *)part);
}

static void scan_state(CouplingScan *scan, const Expr *state) {
    if (!is_worth_a_look(scan, state, state->support)) return;
    const Tie tie = tie_of(state);
    scan->found.in_time = true;
    if (state->op == EXPR_APART || tie.separates || tie.reach != NO_REACH)
        scan->found.by_place = true;
    else if (!expr_is_connective(state))
        scan->found.by_value = true;
    else
        for (size_t i = 0; i < state->count; i++) scan_state(scan, state->args[i]);
}

static void scan_formula(CouplingScan *scan, const Formula *formula, bool at_start) {
    if ((formula->op == FORMULA_STATE && at_start) || !is_worth_a_look(scan, formula, formula->support))
        return;
    const bool passes_time =
        formula->op == FORMULA_HOLD || formula->op == FORMULA_WITHIN || formula->op == FORMULA_CONCAT;
    for (size_t i = 0; i < formula->count; i++)
        scan_formula(scan, formula->args[i], at_start && !passes_time);
    if (formula->state) scan_state(scan, formula->state);
}

Coupling coupling_of(const Formula *formula, FrameSet among) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    CouplingScan scan = {.among = among, .seen = seen};
    scan_formula(&scan, formula, true);
    return scan.found;
}

/* How a number changes when all traces move one cell along x, and along y. */
typedef struct Slope {
    int64_t x, y;
} Slope;

/* Clears `*is_invariant` at a comparison whose sides have different slopes. */
static Slope slope_of(const Expr *expr, GPtrArray *local, bool *is_invariant) {
    if (expr->op == EXPR_CONST || expr->op == EXPR_DIST || expr->op == EXPR_APART) return (Slope){0};
    if (is_variable(expr, VAR_X) || is_variable(expr, VAR_Y) || is_variable(expr, VAR_POS))
        return (Slope){expr->variable != VAR_Y, expr->variable != VAR_X};
    if (expr->op == EXPR_VAR && variable_is_cost(expr->variable))
        *is_invariant = false; /* it may read the cell */
    const bool is_sum = expr->op == EXPR_ADD || expr->op == EXPR_SUB;
    if (!is_sum && expr->support->count == 1 && !expr->support->acting) {
        g_ptr_array_add(local, (void *)expr);
        return (Slope){0};
    }
    Slope slope = {0};
    for (size_t i = 0; i < expr->count; i++) {
        const Slope part = slope_of(expr->args[i], local, is_invariant);
        const int sign = i == 0 || expr->op == EXPR_ADD ? 1 : -1;
        slope = (Slope){slope.x + sign * part.x, slope.y + sign * part.y};
    }
    if (!is_sum && (slope.x || slope.y)) *is_invariant = false;
    return slope;
}

bool is_translation_invariant(const Expr *expr, GPtrArray *local) {
    bool is_invariant = true;
    slope_of(expr, local, &is_invariant);
    return is_invariant;
}

static bool always_has_action(const Machine *machine, Symbol action) {
    const Terrain *terrain = machine_terrain(machine);
    size_t move = 0;
    while (move < terrain->move_count && terrain->moves[move].action != action) move++;
    return move < terrain->move_count && terrain->blocked != BLOCKED_FORBID;
}

bool can_copy_actions(const Machine *follower, const Machine *leader) {
    if (!machine_roams(follower) || !machine_roams(leader)) return false;
    const Terrain *terrain = machine_terrain(leader);
    for (size_t i = 0; i < terrain->move_count; i++)
        if (!always_has_action(follower, terrain->moves[i].action)) return false;
    const bool may_be_stuck = terrain->blocked == BLOCKED_FORBID;
    return terrain->move_count > 0 && (!may_be_stuck || always_has_action(follower, symbol_intern("stay")));
}

void state_operands(ExprPool *pool, const Expr *state, ExprOp op, GPtrArray *operands) {
    const ExprOp dual = op == EXPR_AND ? EXPR_OR : EXPR_AND;
    const bool negated = state->op == EXPR_NOT && state->args[0]->op == dual;
    if (state->op != op && !negated) {
        g_ptr_array_add(operands, (void *)state);
        return;
    }
    const Expr *junction = negated ? state->args[0] : state;
    for (size_t i = 0; i < junction->count; i++)
        state_operands(pool, negated ? expr_not(pool, junction->args[i]) : junction->args[i], op, operands);
}
