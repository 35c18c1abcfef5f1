/* A robot's rules and costs, made quick: the combinations of its values are numbered, and what a move does
 * to them is in a table unless that would be too large. Agents that differ only in their walls, their start
 * and what a blocked move does share these. */
#pragma once

#include "model/rules/cell_partition.h"

/* A number with a digit for each variable: the index of its value. Those that are kept are the lowest. */
typedef uint64_t Valuation;
#define NO_VALUATION UINT64_MAX

/* The sizes at which one representation gives way to the next. */
typedef struct RobotSizes {
    size_t most_modes;        /* of a terrain, not counting a crash */
    size_t most_transitions;  /* likewise */
    size_t most_entries;      /* of a table by valuation */
    size_t most_dense_states; /* beyond it, states are numbered as they are met */
} RobotSizes;

RobotSizes robot_sizes_for(const Grid *grid);

typedef struct Rules {
    Arena *arena;
    const Robot *robot;
    const Machine *site; /* one that can crash */
    RobotSizes sizes;
    RobotMove moves[MOST_ROBOT_MOVES];
    size_t move_count;
    Symbol stay;

    Valuation valuation_count;
    Valuation strides[LIMIT_ROBOT_VARIABLES]; /* by variable: the worth of its digit */
    /* The variables that the modes of a terrain have. They change whatever the others are. */
    uint64_t kept;
    uint32_t kept_count; /* of their valuations */
    bool keeps_classes;  /* whether a terrain has room for the classes */

    CellPartition cells;
    const uint32_t *next;  /* by valuation, class and move: a valuation or UINT32_MAX. May be NULL */
    const uint8_t *admits; /* by valuation and class. NULL without `next` or `require` */

    CellPartition cost_cells;  /* of all states of the site */
    Valuation cost_valuations; /* 1 if no cost reads a variable */
    const uint32_t *costs;     /* by valuation, class, move or else `stay`, and cost. May be NULL */

    const struct Resources *resources[BLOCKED_CRASH + 1]; /* see resources.h */
} Rules;

/* It lives as long as the arena, and borrows the robot and the site. */
Rules *rules_new(Arena *arena, const Robot *robot, const Machine *site, RobotSizes sizes);
/* Whether they are also the rules of that robot on that site. */
bool rules_fit(const Rules *rules, const Robot *robot, const Machine *site);

/* Whether a terrain can have all of them. */
static inline bool rules_fit_terrain(const Rules *rules) {
    return rules->kept_count == rules->valuation_count && rules->keeps_classes;
}

static inline uint32_t rules_digit(const Rules *rules, Valuation valuation, size_t variable) {
    return (uint32_t)(valuation / rules->strides[variable] %
                      robot_variable_size(&rules->robot->variables[variable]));
}

static inline Valuation rules_with_digit(const Rules *rules, Valuation valuation, size_t variable,
                                         uint32_t digit) {
    return valuation +
           ((Valuation)digit - rules_digit(rules, valuation, variable)) * rules->strides[variable];
}

Valuation rules_valuation(const Rules *rules, const Value *values);
/* `place` is a state of the site. */
void rules_situation(const Rules *rules, Valuation valuation, State place, Situation *now);
/* The index of the move with that action, or `move_count`. */
size_t rules_move_of(const Rules *rules, Symbol action);

GridMove rules_shift(const Rules *rules, Valuation valuation, size_t move);
/* The values after the move, whatever the walls and `require` say, or NO_VALUATION. */
Valuation rules_next(const Rules *rules, Valuation valuation, Cell cell, size_t move);
/* Whether `require` is true. */
bool rules_admit(const Rules *rules, Valuation valuation, Cell cell);
Value rules_cost(const Rules *rules, VariableId cost, Valuation valuation, State place, Symbol action);
