/* The program: runs the verb, prints, and chooses the exit status. */
#include "base/output.h"
#include "cli/demo.h"
#include "cli/fatal.h"
#include "cli/monitor.h"
#include "cli/options.h"
#include "cli/watchdog.h"
#include "job/given.h"
#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>
#include <z3.h>

/* GLib reports a failed allocation, or a thread that it cannot start, as a fatal error. */
static void exit_exhausted(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                           const char *message, G_GNUC_UNUSED void *unused) {
    if (strstr(message, "allocat") || strstr(message, "creating thread"))
        fatal_exit(HYPERTWTL_UNKNOWN, "out of memory", NULL);
    fatal_exit(HYPERTWTL_FAULT, "internal fault", message);
}

/* Jansson would leave out the string that it cannot escape, and GLib needs memory to report a failure. */
static void *allocate_or_exit(size_t size) {
    void *block = malloc(size);
    if (!block) fatal_exit(HYPERTWTL_UNKNOWN, "out of memory", NULL);
    return block;
}

static void print_diagnostics(Diagnostics *diagnostics) {
    if (diagnostics->warnings) fputs(diagnostics->warnings->str, stderr);
    if (diagnostics->error) fputs(diagnostics->error, stderr);
    diag_clear(diagnostics);
}

/* An answer that did not arrive whole must not look like a verdict. */
static int after_flush(int status) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    fprintf(stderr, "hypertwtl: error: cannot write to standard output: %s\n", g_strerror(errno));
    return HYPERTWTL_BAD_INPUT;
}

/* Every run ends here, or in fatal_exit. */
static int finish(Diagnostics *diagnostics, int status) {
    if (diagnostics->error && json_document_claim()) {
        report_json_error(&diagnostics->parts, stdout);
        fflush(stdout);
    }
    print_diagnostics(diagnostics);
    return status;
}

static int print_report(const Job *job, const Options *options, int status) {
    Report report = job_report(job);
    const char *no_colour = g_getenv("NO_COLOR");
    report.colour = isatty(STDOUT_FILENO) && !(no_colour && *no_colour);
    report.error = status == HYPERTWTL_BAD_INPUT ? &job->diagnostics.parts : NULL;
    if (!options->json) job_write_report(job, &report, REPORT_TEXT, stdout);
    if (json_document_claim()) job_write_report(job, &report, REPORT_JSON, stdout);
    return after_flush(status);
}

static int print_abandoned(Job *job, const void *options) {
    const HypertwtlStatus status = job_status(job);
    return status == HYPERTWTL_FAULT ? finish(&job->diagnostics, status) : print_report(job, options, status);
}

/* For the commands that have no verdict to call unknown. The job's own diagnostics may still be in use. */
static int print_stop(Job *job, G_GNUC_UNUSED const void *unused) {
    Diagnostics diagnostics = {0};
    g_autofree char *reason = budget_describe_stop(job->budget);
    diag_error(&diagnostics, NO_SPAN, "%s", reason);
    return finish(&diagnostics, HYPERTWTL_UNKNOWN);
}

static bool check_outputs(Job *job, const Options *options) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const char *const *plot = options->plots; plot && *plot; plot++) {
        if (!job_check_plot(job, *plot)) return false;
        g_ptr_array_add(paths, (char *)*plot);
    }
    const char *const others[] = {options->csv, options->smt2, options->product};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (!others[i]) continue;
        if (!job_check_output(job, others[i])) return false;
        for (size_t k = 0; k < paths->len; k++)
            if (output_same_file(paths->pdata[k], others[i]))
                return diag_error(&job->diagnostics, NO_SPAN, "two outputs would be written to '%s'",
                                  others[i]);
        g_ptr_array_add(paths, (char *)others[i]);
    }
    return true;
}

static bool write_files(Job *job, const Options *options) {
    for (const char *const *plot = options->plots; plot && *plot; plot++)
        if (!hypertwtl_write_plot(job, *plot)) return false;
    return !options->csv || hypertwtl_write_csv(job, options->csv);
}

static int solve(Job *job, const Options *options) {
    monitor_start(job, print_abandoned, options);
    const bool ready = job_prepare(job) && options_check_needs(options, job) && check_outputs(job, options) &&
                       (!options->smt2 || job_write_smt2(job, options->smt2)) &&
                       (!options->product || job_write_product(job, options->product));
    if (ready) print_diagnostics(&job->diagnostics);
    const bool answered = ready && hypertwtl_solve(job) != HYPERTWTL_BAD_INPUT;
    monitor_stop();
    if (!answered) return HYPERTWTL_BAD_INPUT;
    const int status = job_status(job);
    if (status == HYPERTWTL_FAULT) return status;
    /* A run that ends with nothing to show leaves the files of an earlier one alone. */
    if (status == HYPERTWTL_UNKNOWN && !job_has_findings(job)) return print_report(job, options, status);
    /* The one JSON document comes last, so that it can tell of a file that could not be written. */
    if (options->json)
        return print_report(job, options, write_files(job, options) ? status : HYPERTWTL_BAD_INPUT);
    const int printed = print_report(job, options, status);
    return write_files(job, options) ? printed : HYPERTWTL_BAD_INPUT;
}

static bool plot(Job *job, const Options *options) {
    if (!job_read_model(job) || (options->operand && !job_load_results(job, options->operand)) ||
        ((options->request.given || options->request.begin) && !given_show(job)))
        return false;
    job->listed = job->results->len > 1;
    return check_outputs(job, options) && options_check_needs(options, job) && write_files(job, options);
}

static bool produce(Job *job, const Options *options, GString *out) {
    if (options->verb == VERB_PLOT) return plot(job, options);
    if (options->verb == VERB_DEMO) return demo_write(options->operand, out, &job->diagnostics);
    return job_explain(job, out) && options_check_needs(options, job);
}

static int produce_within_limits(Job *job, const Options *options) {
    g_autoptr(GString) out = g_string_new(NULL);
    monitor_start(job, print_stop, NULL);
    const bool produced = produce(job, options, out);
    monitor_stop();
    if (!produced && budget_stopped(job->budget)) {
        diag_clear(&job->diagnostics);
        return print_stop(job, NULL);
    }
    if (!produced) return HYPERTWTL_BAD_INPUT;
    fputs(out->str, stdout);
    return after_flush(0);
}

static void print_help(const Options *options) {
    g_autofree char *help = options_help(options);
    fputs(help, stdout);
}

static int run(Job *job, const Options *options) {
    switch (options->verb) {
    case VERB_SOLVE:
    case VERB_OPACITY: return solve(job, options);
    case VERB_PLOT:
    case VERB_EXPLAIN:
    case VERB_DEMO: return produce_within_limits(job, options);
    case VERB_HELP: print_help(options); break;
    case VERB_VERSION: printf("hypertwtl %s\nZ3 %s\n", hypertwtl_version(), Z3_get_full_version()); break;
    }
    return after_flush(0);
}

int main(G_GNUC_UNUSED int count, char **arguments) {
    const GLogLevelFlags fatal = G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION;
    g_log_set_handler("GLib", fatal, exit_exhausted, NULL);
    g_log_set_handler(NULL, fatal, exit_exhausted, NULL);
    json_set_alloc_funcs(allocate_or_exit, free);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    g_auto(Diagnostics) diagnostics = {0};
    g_auto(Options) options = {0};
    const bool parsed = options_parse(&options, arguments, &diagnostics);
    if (options.json) json_document_expect();
    if (!parsed) return finish(&diagnostics, HYPERTWTL_BAD_INPUT);
    g_autoptr(Job) job = hypertwtl_new(&options.request);
    watchdog_start(job);
    return watchdog_stop(finish(&job->diagnostics, run(job, &options)));
}
