/* The answer about one property: all that reports and figures are made from, beside the model. */
#pragma once

#include "base/arena.h"
#include "problem/problem.h"
#include "problem/score.h"

typedef enum Verdict { VERDICT_UNKNOWN, VERDICT_HOLDS, VERDICT_VIOLATED } Verdict;

typedef enum Role {
    ROLE_WITNESS,
    ROLE_COUNTEREXAMPLE,
    ROLE_EXAMPLE,
    ROLE_REFUTATION,
    ROLE_INDUCTION, /* states that break an induction step, and need not be reachable */
} Role;

/* How much of an answer the checker has confirmed. */
typedef enum Checked {
    CHECKED_NOTHING,
    CHECKED_RUNS,   /* those shown are runs of the model; what the quantifiers say of others is not checked */
    CHECKED_ANSWER, /* the verdict follows, and so does the deadline */
} Checked;

enum { ABSENT = -1 };

/* A run that is no run of a Machine, as text: of a symbolic system, or of a network that was not composed. */
typedef struct Table {
    size_t column_count;
    const char **names;
    SortKind *sorts;
    const char **cells;  /* row by row: true, false, 12, -3/4, #b0101, or a symbol */
    const char **events; /* the action of each row, or NULL; an entry may be NULL too */
} Table;

typedef struct Trace {
    const char *name;
    Role role;
    Frame frame; /* its binder, or 0 */
    Range range;
    size_t length;
    Time loop; /* in a lasso, the step that follows the last; else ABSENT */
    /* Either a run of a machine, which must outlive the result, or a table. */
    const Machine *machine;
    Step *steps;
    Table *table;
} Trace;

/* A part of the formula's chain of `*`, as the traces shown meet it. */
typedef struct Phase {
    const char *formula;
    Time start, done;   /* ABSENT where it is not reached, or not met */
    Time opens, closes; /* its window on the mission's clock, or ABSENT */
    int frame;          /* the one trace that it speaks of, or ABSENT */
    const Cost
        *shares; /* NULL, or by objective: what its steps add to the totals, or ABSENT if it has none */
} Phase;

/* Where a `forall … exists` formula fails. */
typedef struct Leak {
    Time step;            /* the last alibi dies here */
    const char *observed; /* what was seen there, as "camera = south"; or NULL */
    Value *possible;      /* the VAR_POS values that an observer still held possible one step earlier */
    size_t possible_count;
} Leak;

/* A `knows` as reports name it, apart from the trace that it speaks of. */
typedef struct KnowledgeText {
    /* Each value that the observer sees: its name in the model, or else an expression in brackets, as in a
     * formula without a prefix. */
    const char *const *view;
    size_t view_count;
    bool is_clockless;
    const char *fact;
    int32_t look_back;
    bool is_secret; /* the fact is meant to stay unknown, so that knowing it is a leak */
} KnowledgeText;

/* What an observer believes along one trace. It holds possible the runs of the trace's range. */
typedef struct BeliefHistory {
    size_t trace; /* an index into `traces` */
    KnowledgeText about;
    const uint32_t *possible; /* for each step, how many states it holds possible */
    const bool *knows;        /* for each step */
    Time learns;              /* the first step at which it knows, or ABSENT */
    const char *observed;     /* what it sees there, as "camera = south"; or NULL */
    Time revealed; /* with a look-back: a step at which it then knows the fact was true; else ABSENT */
} BeliefHistory;

/* Why there is no plan. */
typedef struct Shortfall {
    const char *phase; /* the first that cannot be met */
    Time earliest;     /* the step at which it could be done without its deadline, or ABSENT */
} Shortfall;

/* A value that the formula compares across two traces only part of the time, and where it differs. */
typedef struct Difference {
    const char *value, *first, *second;
    Time *steps;
    size_t step_count;
} Difference;

/* A part of a proof: {"induction depth", "2"}, {"invariant", "…"}, {"assumption of door", "…"}. */
typedef struct Evidence {
    const char *name, *text;
} Evidence;

typedef struct Statistic {
    const char *name;
    double value;
} Statistic;

typedef struct Result {
    Arena *arena; /* owns whatever the fields point to */

    /* From the engine. */
    Verdict verdict;
    Time done;        /* if a bounded formula holds: a deadline, the least if the problem asks; else ABSENT */
    Time lower_bound; /* at a limit, with a plan that is not proved earliest: no plan is done sooner */
    size_t cost_count; /* the number of objectives, if a plan was ranked by them; else 0 */
    Cost costs[LIMIT_OBJECTIVES];
    bool has_cost_bounds;               /* at a limit, the plan is not proved optimal */
    Cost cost_bounds[LIMIT_OBJECTIVES]; /* then: the optimal plan has no less */
    bool is_also_earliest;              /* of a ranked plan: no plan at all is done sooner */
    GPtrArray *traces;
    bool *advances; /* under a timing that belongs to the traces: [step * binder_count + frame], or NULL */
    size_t advance_steps;
    const char *reason; /* why it is unknown, unless the budget stopped */
    const char *fault;  /* the program caught itself in a wrong answer */
    GArray *evidence, *statistics;
    Value *satisfying; /* CTL: the VAR_POS values of the reachable states that satisfy it, or NULL */
    size_t satisfying_count;
    const char *diagram; /* learned assumptions as DOT, or NULL */
    Effort effort;

    /* From the job. */
    const char *name, *formula, *objective, *engine;
    const char *objective_texts[LIMIT_OBJECTIVES]; /* for each of `costs` */
    const char *front; /* under --pareto: the name of the task that it belongs to, or ""; else NULL */
    const char *known; /* at a limit: what was proved so far, or NULL */
    Time bound;
    bool earliest;            /* `done` is proved least */
    const char **trace_names; /* of every binder */
    size_t trace_name_count;

    GPtrArray *notes; /* sentences that say how far the verdict reaches */

    /* From the checker. */
    Checked checked;
    bool earliest_checked;     /* that `done` is the least, too */
    bool optimal_checked;      /* that no plan is better, too */
    GPtrArray *known_prefixes; /* the values of `knows` that it has worked out, so that it does so once */

    /* From the analysis. */
    GArray *phases, *differences, *beliefs;
    Leak *leak;
    Shortfall *shortfall;
    bool vacuous;
    Time relaxation;
} Result;

/* Unknown, with every Time ABSENT. */
Result *result_new(void);
void result_free(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)

/* Text that lives as long as the result. */
const char *result_text(Result *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds the run of binder `frame`, or the one run of a question without binders, with `length` steps for the
 * caller to fill. Where the problem has no machines, it has no steps: call result_add_table. */
Trace *result_add_trace(Result *result, const Problem *problem, Frame frame, Role role, size_t length);
/* Gives the trace a table for the caller to fill. */
Table *result_add_table(Result *result, Trace *trace, size_t column_count);
/* Gives the result `advances` for that many steps, for the caller to fill. */
void result_add_timing(Result *result, size_t steps, size_t binder_count);
/* Its `possible` positions are those of the states, each once. The states are sorted, and may repeat. */
void result_add_leak(Result *result, Time step, const Machine *machine, const GArray *states);
void result_add_evidence(Result *result, const char *name, const char *text);
/* A whole sentence. */
void result_add_note(Result *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
void result_add_statistic(Result *result, const char *name, double value);

/* Makes its run one of `ancestor`, which its machine is or follows. */
void trace_move_to_base(Trace *trace, const Machine *ancestor);
/* Adds a copy of a trace of any result, with its table. */
Trace *result_copy_trace(Result *result, const Trace *trace);
/* Copies the timing of a problem with that many traces. */
void result_copy_timing(Result *result, const Result *from, size_t binder_count);
/* Replaces the verdict, the deadline, the costs, the traces and the timing. */
void result_copy_answer(Result *result, const Result *from, size_t binder_count);

static inline void result_swap(Result *a, Result *b) {
    const Result first = *a;
    *a = *b;
    *b = first;
}

/* Whether more work would leave the answer as it is. */
static inline bool result_is_final(const Result *result) {
    return result->fault ||
           (result->verdict != VERDICT_UNKNOWN && result->lower_bound == ABSENT && !result->has_cost_bounds);
}

/* Of a plan. */
Score result_score(const Result *result);

static inline Trace *result_trace(const Result *result, size_t index) { return result->traces->pdata[index]; }

static inline const BeliefHistory *result_belief(const Result *result, size_t index) {
    return &g_array_index(result->beliefs, BeliefHistory, index);
}

static inline bool belief_leaks(const BeliefHistory *belief) {
    return belief->about.is_secret && belief->learns != ABSENT;
}
/* Whether the two observers see the same. */
bool views_are_equal(const KnowledgeText *a, const KnowledgeText *b);

bool result_shows(const Result *result, Role role);

const char *verdict_name(Verdict verdict);
const char *role_name(Role role);
const char *checked_name(Checked checked);
