#include "model/rules/resources.h"

typedef struct Simulation {
    const Rules *rules;
    const RobotResource *resource;
    Blocked blocked;
    bool requirement_reads_level;
} Simulation;

static uint32_t level_of(const Rules *rules, const RobotResource *resource, Valuation valuation) {
    return resource_flip(resource, rules_digit(rules, valuation, resource->variable));
}

static bool is_as_good(const Simulation *check, Valuation better, Valuation worse) {
    if (better == NO_VALUATION) return false;
    const size_t variable = check->resource->variable;
    return rules_with_digit(check->rules, better, variable, rules_digit(check->rules, worse, variable)) ==
               worse &&
           level_of(check->rules, check->resource, better) >= level_of(check->rules, check->resource, worse);
}

/* For a move that leaves the cell, `require` is not asked. */
static Valuation outcome(const Rules *rules, Valuation valuation, Cell cell, size_t move) {
    const Valuation next = rules_next(rules, valuation, cell, move);
    return next == NO_VALUATION ||
                   (robot_move_keeps_cell(&rules->moves[move]) && !rules_admit(rules, next, cell))
               ? NO_VALUATION
               : next;
}

static bool simulates(const Simulation *check, Valuation better, Valuation worse, Cell cell) {
    const Rules *rules = check->rules;
    if (!rules_admit(rules, worse, cell)) return true;
    bool may_be_stuck = check->blocked == BLOCKED_FORBID, has_more_moves = check->requirement_reads_level;
    bool can_wait = false;
    for (size_t move = 0; move < rules->move_count; move++) {
        const Valuation own = outcome(rules, better, cell, move), other = outcome(rules, worse, cell, move);
        const bool is_in_place = robot_move_keeps_cell(&rules->moves[move]);
        const bool is_like_waiting = is_in_place && is_as_good(check, own, worse);
        can_wait |= is_like_waiting && rules->moves[move].shift.action == rules->stay;
        if (other != NO_VALUATION) {
            if (!is_as_good(check, own, other)) return false;
            may_be_stuck &= !is_in_place;
        } else if (own != NO_VALUATION) {
            /* A blocked move is a step too, unless it is forbidden. */
            if (check->blocked == BLOCKED_CRASH || (check->blocked == BLOCKED_STAY && !is_like_waiting))
                return false;
            has_more_moves = true;
        }
    }
    return !may_be_stuck || !has_more_moves || can_wait;
}

static bool requirement_allows(Simulation *check, Valuation better, Valuation worse, Cell cell) {
    const bool own = rules_admit(check->rules, better, cell);
    if (own == rules_admit(check->rules, worse, cell)) return true;
    check->requirement_reads_level = true;
    return own && check->blocked == BLOCKED_FORBID;
}

static bool is_resource(const Rules *rules, const RobotResource *resource, Blocked blocked) {
    Simulation check = {rules, resource, blocked, false};
    const Valuation stride = rules->strides[resource->variable];
    for (int pass = 0; pass < 2; pass++)
        for (Valuation worse = 0; worse < rules->valuation_count; worse++) {
            if (level_of(rules, resource, worse) + 1 == resource->facts.level_count) continue;
            const Valuation better = resource->facts.more_is_better ? worse + stride : worse - stride;
            for (const Cell *cell = rules->cells.samples; cell < rules->cells.samples + rules->cells.count;
                 cell++)
                if (!(pass ? simulates(&check, better, worse, *cell)
                           : requirement_allows(&check, better, worse, *cell)))
                    return false;
        }
    return true;
}

static uint32_t *all_ones(Arena *arena, size_t count) {
    return memset(ARENA_NEW(arena, uint32_t, count), 0xFF, count * sizeof(uint32_t));
}

static void tabulate_needs(const Rules *rules, RobotResource *resource, GridMode *kept_after) {
    const size_t levels = resource->facts.level_count, rows = rules->kept_count * rules->cells.count;
    uint32_t *before = all_ones(rules->arena, rows * rules->move_count * levels);
    uint32_t *admitted = all_ones(rules->arena, rows);
    for (Valuation valuation = 0; valuation < rules->valuation_count; valuation++) {
        const uint32_t level = level_of(rules, resource, valuation);
        for (size_t class = 0; class < rules->cells.count; class ++) {
            const size_t row = valuation % rules->kept_count * rules->cells.count + class;
            const Cell cell = rules->cells.samples[class];
            if (!rules_admit(rules, valuation, cell)) continue;
            admitted[row] = MIN(admitted[row], level);
            for (size_t move = 0; move < rules->move_count; move++) {
                const Valuation next = rules_next(rules, valuation, cell, move);
                if (next == NO_VALUATION) continue;
                kept_after[row * rules->move_count + move] = (GridMode)(next % rules->kept_count);
                uint32_t *least =
                    &before[(row * rules->move_count + move) * levels + level_of(rules, resource, next)];
                *least = MIN(*least, level);
            }
        }
    }
    for (size_t at = rows * rules->move_count * levels; at--;)
        if (at % levels) before[at - 1] = MIN(before[at - 1], before[at]);
    resource->least_before = before;
    resource->least_admitted = admitted;
}

const Resources *rules_resources(Rules *rules, Blocked blocked) {
    if (rules->resources[blocked]) return rules->resources[blocked];
    Resources *found = ARENA_NEW(rules->arena, Resources, 1);
    GridMode *kept_after = NULL;
    for (size_t i = 0; rules->next && i < rules->robot->variable_count; i++) {
        const RobotVariable *variable = &rules->robot->variables[i];
        if (signature_variable(rules->site->signature, variable->id)->sort.kind != SORT_INT) continue;
        RobotResource resource = {
            .facts = {variable->id, true, (uint32_t)robot_variable_size(variable), !(rules->kept >> i & 1)},
            .variable = i};
        if (!is_resource(rules, &resource, blocked)) {
            resource.facts.more_is_better = false;
            if (!is_resource(rules, &resource, blocked)) continue;
        }
        if (resource.facts.is_dropped && !kept_after)
            kept_after = all_ones(rules->arena, rules->kept_count * rules->cells.count * rules->move_count);
        if (resource.facts.is_dropped) tabulate_needs(rules, &resource, kept_after);
        found->items[found->count++] = resource;
    }
    found->kept_after = kept_after;
    return rules->resources[blocked] = found;
}
