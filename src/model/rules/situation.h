/* The meaning of a robot's rules and costs at one step. Every table of them is filled from here. */
#pragma once

#include "model/machine.h"
#include "model/robot.h"

/* One of the moves of a robot, or of its `actions`. */
typedef struct RobotMove {
    GridMove shift; /* none for `forward`, whose shift follows from the heading */
    bool is_forward;
    int quarter_turns; /* to the right */
    const Expr *where; /* or NULL */
} RobotMove;

static inline bool robot_move_keeps_cell(const RobotMove *move) {
    return !move->is_forward && !move->shift.offset;
}

/* Writes those of a robot that has these moves unless it is turning. Returns their number. */
size_t robot_list_moves(const Robot *robot, const Terrain *terrain, RobotMove moves[MOST_ROBOT_MOVES]);
GridMove robot_move_shift(const RobotMove *move, const Grid *grid, Heading heading);

typedef struct Situation {
    const Robot *robot;
    const Machine *site; /* the same agent without its variables, which answers what is read from the cell */
    Step step;           /* of the site */
    Value values[LIMIT_ROBOT_VARIABLES];
    /* Costs may read each other, so they are remembered. Clear it whenever the rest changes. */
    uint64_t costs_known;
    Value costs[LIMIT_ROBOT_VARIABLES];
} Situation;

Value situation_read(Situation *now, VariableId variable);
Value situation_evaluate(Situation *now, const Expr *expr);
bool situation_meets_requirement(Situation *now);

typedef enum RuleOutcome { RULES_APPLIED, RULES_NOT_HERE, RULES_OUT_OF_RANGE } RuleOutcome;

/* Takes the move, whatever the walls and `require` say, and writes the variables' next values. */
RuleOutcome situation_apply(Situation *now, const RobotMove *move, Value *after);

/* The index of a value among those of the variable, and back. */
uint32_t robot_variable_index(const RobotVariable *variable, Value value);
static inline Value robot_variable_value(const RobotVariable *variable, uint32_t index) {
    return variable->symbols ? variable->symbols[index] : variable->range.least + index;
}

/* What expressions read, themselves or through the robot's costs. */
typedef struct RobotReads {
    uint64_t variables, costs; /* a bit for each index */
    bool cell;
} RobotReads;

void robot_note_reads(const Robot *robot, const Expr *expr, RobotReads *reads);
void robot_note_variable(const Robot *robot, VariableId variable, RobotReads *reads);
/* Appends the expressions of `actions`, `rules` and `require`; or those of the costs in that set. */
void robot_list_rule_exprs(const Robot *robot, GPtrArray *exprs);
void robot_list_cost_exprs(const Robot *robot, uint64_t costs, GPtrArray *exprs);
/* The index of its cost with that id, or `cost_count`. */
size_t robot_cost_index(const Robot *robot, VariableId id);

typedef bool StartVisitor(void *context, const Situation *start);
/* Calls `visit` with each initial state, some maybe twice, until it returns false. True if it never does. */
bool robot_visit_starts(const Robot *robot, const Machine *site, StartVisitor *visit, void *context);
