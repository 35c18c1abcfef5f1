#include "model/rules/rules.h"

RobotSizes robot_sizes_for(const Grid *grid) {
    enum { SMALL_TERRAIN = 1 << 20, LARGE_MAP = 1 << 22 };
    const size_t least_modes = grid->cell_count > LARGE_MAP ? 8 : 16;
    return (RobotSizes){.most_modes = CLAMP(SMALL_TERRAIN / grid->cell_count, least_modes, 256),
                        .most_transitions = 1 << 18,
                        .most_entries = 1 << 22,
                        .most_dense_states = 1U << 31};
}

static uint64_t all_costs(const Robot *robot) { return (1ULL << robot->cost_count) - 1; }

static RobotReads reads_of(const Robot *robot, const GPtrArray *exprs) {
    RobotReads reads = {0};
    for (guint i = 0; i < exprs->len; i++) robot_note_reads(robot, exprs->pdata[i], &reads);
    return reads;
}

/* The variable, and all that its changes depend on. */
static RobotReads cone_of_influence(const Robot *robot, size_t variable) {
    RobotReads cone = {.variables = 1ULL << variable};
    for (uint64_t known = 0; known != cone.variables;) {
        known = cone.variables;
        for (const RobotUpdate *update = robot->updates; update < robot->updates + robot->update_count;
             update++)
            if (known >> update->variable & 1) {
                robot_note_reads(robot, update->when, &cone);
                robot_note_reads(robot, update->value, &cone);
            }
    }
    return cone;
}

static Valuation count_valuations(const Robot *robot, uint64_t variables) {
    Valuation count = 1;
    for (size_t i = 0; i < robot->variable_count; i++)
        if (variables >> i & 1) count *= robot_variable_size(&robot->variables[i]);
    return count;
}

/* The heading matters most to distances. After it, the smallest leave most room. */
static size_t first_to_keep(const Robot *robot, uint64_t tried) {
    const RobotVariable *best = NULL;
    for (const RobotVariable *at = robot->variables; at < robot->variables + robot->variable_count; at++) {
        if (tried >> (at - robot->variables) & 1) continue;
        if (at == robot->heading) return (size_t)(at - robot->variables);
        if (!best || robot_variable_size(at) < robot_variable_size(best)) best = at;
    }
    return (size_t)(best - robot->variables);
}

static void choose_kept(Rules *rules) {
    const Robot *robot = rules->robot;
    const size_t room = rules->sizes.most_transitions / MAX(rules->move_count, 1);
    rules->keeps_classes = rules->cells.count <= room;
    const size_t most = MIN(rules->sizes.most_modes, rules->keeps_classes ? room / rules->cells.count : room);
    for (uint64_t tried = 0; tried != (1ULL << robot->variable_count) - 1;) {
        const size_t variable = first_to_keep(robot, tried);
        const RobotReads cone = cone_of_influence(robot, variable);
        if (count_valuations(robot, rules->kept | cone.variables) <= most &&
            (rules->keeps_classes || !cone.cell))
            rules->kept |= cone.variables;
        tried |= 1ULL << variable;
    }
    rules->kept_count = (uint32_t)count_valuations(robot, rules->kept);
}

static void number_valuations(Rules *rules) {
    rules->valuation_count = 1;
    for (uint64_t is_kept = 2; is_kept--;)
        for (size_t i = 0; i < rules->robot->variable_count; i++)
            if ((rules->kept >> i & 1) == is_kept) {
                rules->strides[i] = rules->valuation_count;
                rules->valuation_count *= robot_variable_size(&rules->robot->variables[i]);
            }
}

Valuation rules_valuation(const Rules *rules, const Value *values) {
    Valuation valuation = 0;
    for (size_t i = 0; i < rules->robot->variable_count; i++)
        valuation += robot_variable_index(&rules->robot->variables[i], values[i]) * rules->strides[i];
    return valuation;
}

void rules_situation(const Rules *rules, Valuation valuation, State place, Situation *now) {
    now->robot = rules->robot;
    now->site = rules->site;
    now->step = (Step){.state = place, .to = place};
    now->costs_known = 0;
    for (size_t i = 0; i < rules->robot->variable_count; i++)
        now->values[i] = robot_variable_value(&rules->robot->variables[i], rules_digit(rules, valuation, i));
}

static Valuation apply(const Rules *rules, Situation *now, size_t move) {
    Value after[LIMIT_ROBOT_VARIABLES];
    return situation_apply(now, &rules->moves[move], after) == RULES_APPLIED ? rules_valuation(rules, after)
                                                                             : NO_VALUATION;
}

static bool has_room(const Rules *rules, Valuation valuations, size_t entries_of_each) {
    return valuations <= rules->sizes.most_entries / MAX(entries_of_each, 1);
}

static void tabulate_steps(Rules *rules) {
    if (!has_room(rules, rules->valuation_count, rules->cells.count * MAX(rules->move_count, 1))) return;
    const size_t rows = rules->valuation_count * rules->cells.count;
    uint32_t *next = ARENA_NEW(rules->arena, uint32_t, rows * rules->move_count);
    uint8_t *admits = rules->robot->require ? ARENA_NEW(rules->arena, uint8_t, rows) : NULL;
    for (size_t row = 0; row < rows; row++) {
        Situation now;
        rules_situation(rules, row / rules->cells.count, rules->cells.samples[row % rules->cells.count],
                        &now);
        if (admits) admits[row] = situation_meets_requirement(&now);
        for (size_t move = 0; move < rules->move_count; move++)
            next[row * rules->move_count + move] = (uint32_t)apply(rules, &now, move);
    }
    rules->next = next;
    rules->admits = admits;
}

static void tabulate_costs(Rules *rules) {
    const Robot *robot = rules->robot;
    g_autoptr(GPtrArray) exprs = g_ptr_array_new();
    rules->cost_cells = cell_partition_of(rules->arena, robot, rules->site, rules->site->state_count, exprs,
                                          all_costs(robot));
    robot_list_cost_exprs(robot, all_costs(robot), exprs);
    rules->cost_valuations = reads_of(robot, exprs).variables ? rules->valuation_count : 1;
    const size_t classes = rules->cost_cells.count, row_size = (rules->move_count + 1) * robot->cost_count;
    if (!has_room(rules, rules->cost_valuations, classes * row_size)) return;
    uint32_t *entry = ARENA_NEW(rules->arena, uint32_t, rules->cost_valuations * classes * row_size);
    rules->costs = entry;
    for (size_t row = 0; row < rules->cost_valuations * classes; row++)
        for (size_t move = 0; move <= rules->move_count; move++) {
            Situation now;
            rules_situation(rules, row / classes, rules->cost_cells.samples[row % classes], &now);
            now.step.action = move < rules->move_count ? rules->moves[move].shift.action : rules->stay;
            for (size_t i = 0; i < robot->cost_count; i++)
                *entry++ = (uint32_t)situation_read(&now, robot->costs[i].id);
        }
}

static size_t count_nodes(const Expr *expr) {
    size_t count = 1;
    for (size_t i = 0; i < expr->count; i++) count += count_nodes(expr->args[i]);
    return count;
}

/* Long rules get smaller tables, as each entry takes longer to fill. */
static RobotSizes sizes_for_length(const Robot *robot, RobotSizes sizes) {
    enum { USUAL_NODES = 64 };
    g_autoptr(GPtrArray) exprs = g_ptr_array_new();
    robot_list_rule_exprs(robot, exprs);
    robot_list_cost_exprs(robot, all_costs(robot), exprs);
    size_t nodes = 0;
    for (guint i = 0; i < exprs->len; i++) nodes += count_nodes(exprs->pdata[i]);
    sizes.most_entries /= 1 + nodes / USUAL_NODES;
    sizes.most_transitions =
        MIN(sizes.most_transitions, MAX(sizes.most_entries, MOST_ROBOT_MOVES * sizes.most_modes));
    return sizes;
}

Rules *rules_new(Arena *arena, const Robot *robot, const Machine *site, RobotSizes sizes) {
    Rules *rules = ARENA_NEW(arena, Rules, 1);
    *rules = (Rules){.arena = arena,
                     .robot = robot,
                     .site = site,
                     .sizes = sizes_for_length(robot, sizes),
                     .stay = symbol_intern("stay")};
    rules->move_count = robot_list_moves(robot, site->terrain, rules->moves);
    g_autoptr(GPtrArray) exprs = g_ptr_array_new();
    robot_list_rule_exprs(robot, exprs);
    rules->cells =
        cell_partition_of(arena, robot, site, site->grid->cell_count, exprs, reads_of(robot, exprs).costs);
    choose_kept(rules);
    number_valuations(rules);
    tabulate_steps(rules);
    if (robot->cost_count) tabulate_costs(rules);
    return rules;
}

static bool have_same_values(const RobotVariable *a, const RobotVariable *b) {
    return a->id == b->id && a->range.least == b->range.least && a->range.most == b->range.most &&
           (!a->symbols || memcmp(a->symbols, b->symbols, robot_variable_size(a) * sizeof(Symbol)) == 0);
}

static bool have_same_rules(const Robot *a, const Robot *b) {
    if (a->variable_count != b->variable_count || !a->heading != !b->heading || a->require != b->require ||
        a->update_count != b->update_count || a->cost_count != b->cost_count || a->costs != b->costs)
        return false;
    for (size_t i = 0; i < a->variable_count; i++)
        if (!have_same_values(&a->variables[i], &b->variables[i])) return false;
    return !a->update_count || memcmp(a->updates, b->updates, a->update_count * sizeof(RobotUpdate)) == 0;
}

static bool have_same_moves(const Rules *rules, const Robot *robot, const Machine *site) {
    RobotMove moves[MOST_ROBOT_MOVES];
    if (robot_list_moves(robot, site->terrain, moves) != rules->move_count) return false;
    for (size_t i = 0; i < rules->move_count; i++)
        if (moves[i].shift.action != rules->moves[i].shift.action || moves[i].where != rules->moves[i].where)
            return false;
    return true;
}

static bool have_same_regions(const Machine *a, const Machine *b, const Expr *expr) {
    for (size_t i = 0; i < expr->count; i++)
        if (!have_same_regions(a, b, expr->args[i])) return false;
    const CellSet *one = expr->op == EXPR_VAR ? machine_region(a, expr->variable) : NULL;
    const CellSet *other = one ? machine_region(b, expr->variable) : NULL;
    return !one || (one->runs == other->runs && one->run_count == other->run_count);
}

bool rules_fit(const Rules *rules, const Robot *robot, const Machine *site) {
    if (!have_same_rules(rules->robot, robot) || !have_same_moves(rules, robot, site)) return false;
    g_autoptr(GPtrArray) exprs = g_ptr_array_new();
    robot_list_rule_exprs(robot, exprs);
    robot_list_cost_exprs(robot, all_costs(robot), exprs);
    for (guint i = 0; i < exprs->len; i++)
        if (!have_same_regions(rules->site, site, exprs->pdata[i])) return false;
    return true;
}

size_t rules_move_of(const Rules *rules, Symbol action) {
    size_t move = 0;
    while (move < rules->move_count && rules->moves[move].shift.action != action) move++;
    return move;
}

GridMove rules_shift(const Rules *rules, Valuation valuation, size_t move) {
    const Robot *robot = rules->robot;
    if (!rules->moves[move].is_forward) return rules->moves[move].shift;
    return robot_move_shift(&rules->moves[move], rules->site->grid,
                            rules_digit(rules, valuation, (size_t)(robot->heading - robot->variables)));
}

static size_t row_of(const CellPartition *partition, Valuation valuation, State place) {
    return valuation * partition->count + cell_partition_class(partition, place);
}

Valuation rules_next(const Rules *rules, Valuation valuation, Cell cell, size_t move) {
    if (rules->next) {
        const uint32_t next = rules->next[row_of(&rules->cells, valuation, cell) * rules->move_count + move];
        return next == UINT32_MAX ? NO_VALUATION : next;
    }
    Situation now;
    rules_situation(rules, valuation, cell, &now);
    return apply(rules, &now, move);
}

bool rules_admit(const Rules *rules, Valuation valuation, Cell cell) {
    if (!rules->robot->require) return true;
    if (rules->admits) return rules->admits[row_of(&rules->cells, valuation, cell)];
    Situation now;
    rules_situation(rules, valuation, cell, &now);
    return situation_meets_requirement(&now);
}

Value rules_cost(const Rules *rules, VariableId cost, Valuation valuation, State place, Symbol action) {
    const size_t count = rules->robot->cost_count, index = robot_cost_index(rules->robot, cost);
    const size_t move = rules_move_of(rules, action);
    if (index == count) return 0;
    if (rules->costs && (move < rules->move_count || action == rules->stay)) {
        const size_t row = row_of(&rules->cost_cells, rules->cost_valuations > 1 ? valuation : 0, place);
        return rules->costs[(row * (rules->move_count + 1) + move) * count + index];
    }
    Situation now;
    rules_situation(rules, valuation, place, &now);
    now.step.action = action;
    return situation_read(&now, cost);
}
