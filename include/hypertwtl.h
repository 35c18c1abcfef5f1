/* libhypertwtl: decide HyperTWTL, CTL, LTL and invariants on grids, graphs, symbolic systems and networks.
 *
 *     HypertwtlJob *job = hypertwtl_new(&request);
 *     HypertwtlStatus status = hypertwtl_solve(job);
 *     …
 *     hypertwtl_free(job);
 *
 * The library never prints or exits. Jobs are independent, and one thread at a time uses each. Returned text
 * is UTF-8 and belongs to the job. */
#ifndef HYPERTWTL_H
#define HYPERTWTL_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The program's exit status. */
typedef enum HypertwtlStatus {
    HYPERTWTL_HOLDS,
    HYPERTWTL_VIOLATED,
    HYPERTWTL_BAD_INPUT,
    HYPERTWTL_UNKNOWN,
    HYPERTWTL_FAULT, /* the library caught itself in a wrong answer */
} HypertwtlStatus;

typedef enum HypertwtlCommand {
    HYPERTWTL_AS_STATED,
    HYPERTWTL_SYNTH,
    HYPERTWTL_VERIFY,
    HYPERTWTL_OPACITY,
} HypertwtlCommand;

/* Each field is the command-line option of that name, and zero is its default. A list ends with NULL. */
typedef struct HypertwtlRequest {
    HypertwtlCommand command;
    const char *const *models; /* files */
    const char *formula_file;
    const char *formula; /* -e */
    const char *const *ctl, *const *ltl, *const *never;
    const char *const *defines;              /* "T=30", "T=10..20" */
    const char *const *given, *const *begin; /* "trace=file"; the file may be a folder or a pattern */
    const char *const *assume;
    const char *engine, *system;
    size_t agents;
    bool has_depth;
    size_t depth;
    double timeout; /* seconds, from hypertwtl_new */
    size_t memory;  /* megabytes, of the whole process */
    bool literal, relax, stats;

    /* Figures. */
    const char *width, *panels, *snapshots;
    double font_size;
    bool mono;

    double step; /* seconds */

    /* HYPERTWTL_OPACITY, which takes these in place of a property. */
    const char *secret;
    const char *const *plans; /* files, folders or patterns */
    const char *const *observers, *const *notions;
    const char *agent, *run;
    bool has_look_back;
    size_t look_back;
    bool no_clock, cameras;

    bool pareto;
} HypertwtlRequest;

typedef struct HypertwtlJob HypertwtlJob;

/* Copies the request, but borrows its strings and lists until hypertwtl_free. */
HypertwtlJob *hypertwtl_new(const HypertwtlRequest *request);
void hypertwtl_free(HypertwtlJob *job);

/* Reads the input, solves each property and checks the answers. A second call returns the same status. */
HypertwtlStatus hypertwtl_solve(HypertwtlJob *job);
/* Makes hypertwtl_solve return soon. Safe from another thread, and in a signal handler. */
void hypertwtl_cancel(HypertwtlJob *job);

/* The last error, with its position, and the warnings so far; or NULL. */
const char *hypertwtl_error(const HypertwtlJob *job);
const char *hypertwtl_warnings(const HypertwtlJob *job);

/* What the program prints, without and with --json. NULL if there is no result. */
const char *hypertwtl_text(HypertwtlJob *job);
const char *hypertwtl_json(HypertwtlJob *job);
/* As --plot and --csv. False after an error. */
bool hypertwtl_write_plot(HypertwtlJob *job, const char *path);
bool hypertwtl_write_csv(HypertwtlJob *job, const char *path);

/* Of the first property: its deadline, or -1. */
long hypertwtl_done(const HypertwtlJob *job);
/* Of the first property: the value of an objective of `minimize`, counted from 0, or -1; and whether its plan
 * is proved optimal. */
long long hypertwtl_cost(const HypertwtlJob *job, size_t objective);
bool hypertwtl_is_optimal(const HypertwtlJob *job);
/* Of the first property: where the first trace of that name is at that step. False if the model is no grid,
 * or there is no such trace or step. */
bool hypertwtl_cell(const HypertwtlJob *job, const char *trace, size_t step, int *x, int *y);

/* "0.1.0" */
const char *hypertwtl_version(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
