/* The sizes past which input is refused. docs/limits.md states the same table. */
#pragma once

enum {
    LIMIT_MAP_SIDE = 4096,
    LIMIT_BOUND = 1000000,
    LIMIT_NESTING = 1000,
    LIMIT_NODES = 1000000, /* after expanding lets or YAML aliases */
    LIMIT_TRACES = 2000,
    LIMIT_PAST_OPERATORS = 30, /* `initially` and `once` in one fact */
    LIMIT_OBJECTIVES = 8,
    LIMIT_ROBOT_ACTIONS = 32,         /* in `actions` */
    LIMIT_ROBOT_VALUATIONS_LOG2 = 36, /* of the combinations of one robot's values */
    LIMIT_ROBOT_STARTS = 1 << 24,     /* initial cells times initial combinations */
    LIMIT_ROBOT_VARIABLES = 32,       /* of one robot; and its costs */
    LIMIT_ROBOT_RULES = 1000, /* the entries of all `set`s; the parts of a cost; a variable's `values` */
    LIMIT_ROBOT_VALUE = 1000000000,
    LIMIT_ROBOT_TEXT = 4 << 20,    /* bytes of expressions, counted for each agent that reads them anew */
    LIMIT_LISTED_STATES = 1 << 25, /* of a robot without a terrain, for what needs an array by state */
    LIMIT_STEP_COST = 1000000,
    LIMIT_FILE_BYTES = 256 << 20,
    LIMIT_PLAN_STATES = 1 << 22, /* that a plan or a path leaves open, over all its steps */
    LIMIT_SWEEP = 10000,         /* properties that the ranges of -D may give */
    LIMIT_PLANS = 100000,        /* of one --given, and those times the values of -D */
};

/* What an objective may come to. A double holds it exactly, as readers of JSON need. */
#define LIMIT_COST 1000000000000000LL
