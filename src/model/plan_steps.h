/* What a Plan holds, for its readers to fill and plan_machine.c to match with a machine. */
#pragma once

#include "model/plan.h"

typedef int64_t LogTime; /* in nanoseconds */
#define SECOND INT64_C(1000000000)

typedef enum Coordinates {
    COORDINATES_NONE,
    COORDINATES_RESULT, /* cells, as a result gives them: they must agree with the state's name */
    COORDINATES_CELLS,
    COORDINATES_EITHER, /* cells, or on a map with world coordinates perhaps metres */
    COORDINATES_METRES,
} Coordinates;

#define UNSTATED INT64_MIN

/* It has a state's name, coordinates, or both; in a plan of actions, neither. Beside the last three kinds,
 * the name counts only off a grid. */
typedef struct PlanStep {
    uint32_t line, column;
    const char *state, *action; /* or NULL */
    Coordinates coordinates;
    double x, y;
    LogTime time;
    Value *values;       /* for each of the file's `variables`, its value or UNSTATED; or NULL */
    uint8_t new_ids;     /* a bit for each of the file's `doubtful_ids` that differs from the row before */
    bool is_repeat;      /* no row has come since the step before, so the robot may be on its way */
    bool action_is_hint; /* the next step is not the next row, so the action counts only if it fits */
    bool is_stale;       /* its row is that of another step too, so of its values only the heading counts */
} PlanStep;

enum { MOST_DOUBTFUL_IDS = 8 };

/* What the plans of one file share. It counts its references. */
typedef struct PlanFile {
    Source *source;
    Arena *arena;
    bool is_ours;                         /* as --json or --csv wrote it */
    bool has_times;                       /* so its rows need not be steps */
    bool has_decimals;                    /* a coordinate is written with them */
    bool has_fractions;                   /* a coordinate is no whole number */
    bool foreign_actions;                 /* they may be another program's words, which do not count */
    Span doubtful_ids[MOST_DOUBTFUL_IDS]; /* headings that may name a robot, or only its task */
    bool has_only_actions;
    const VariableId *variables; /* those of the model's robots */
    size_t variable_count;
    const char *note; /* for each of its plans; or NULL */
} PlanFile;

static inline Span plan_step_span(const PlanFile *file, const PlanStep *step) {
    return span_at_line(file->source, step->line, step->column);
}

struct Plan {
    PlanFile *file;
    const char *label; /* what tells it from the file's other plans, as "robot 2"; or NULL */
    const char *name;
    bool is_named;  /* as the trace is */
    GArray *rows;   /* of PlanStep, as the file has them */
    GArray *steps;  /* the same array, unless the file has times */
    LogTime origin; /* the time of step 0 */
    LogTime step_length;
    GPtrArray *notes;
};

/* Adds a sentence, unless the plan has it. */
void plan_add_note(Plan *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For each step from the origin until the last row is reached, the last row at or before it, or else the
 * first. NULL past the limit on steps. */
GArray *plan_sample(const Plan *plan, LogTime step_length);

static inline double in_seconds(LogTime time) { return (double)time / (double)SECOND; }
