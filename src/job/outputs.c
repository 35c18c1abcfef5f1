/* What a job gives back: reports, figures and exports. */
#include "base/output.h"
#include "engine/unroll/unroll.h"
#include "job/opacity/opacity.h"
#include "model/network/export.h"
#include "report/figure/figure.h"
#include "report/opacity/report.h"
#include "report/result_read.h"
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

Report job_report(const Job *job) {
    return (Report){.model = job->model,
                    .results = (Result **)job->results->pdata,
                    .count = job->results->len,
                    .listed = job->listed,
                    .swept = job->swept,
                    .stats = job->request.stats};
}

static void write_opacity(const Job *job, const Report *report, ReportFormat format, FILE *out) {
    static OpacityWriter *const writers[] = {[REPORT_TEXT] = opacity_report_text,
                                             [REPORT_JSON] = opacity_report_json,
                                             [REPORT_CSV] = opacity_report_csv};
    OpacityAnswer answer = *opacity_answer(job);
    g_autofree char *stop = budget_stopped(job->budget) ? budget_describe_stop(job->budget) : NULL;
    if (stop) answer.reason = stop;
    if (opacity_is_final(&answer)) answer.reason = NULL;
    writers[format](report, &answer, out);
}

void job_write_report(const Job *job, const Report *report, ReportFormat format, FILE *out) {
    static void (*const writers[])(const Report *, FILE *) = {
        [REPORT_TEXT] = report_text, [REPORT_JSON] = report_json, [REPORT_CSV] = report_csv};
    if (job_asks_opacity(job))
        write_opacity(job, report, format, out);
    else
        writers[format](report, out);
}

bool job_has_findings(const Job *job) {
    const OpacityAnswer *opacity = opacity_answer(job);
    for (size_t i = 0; i < opacity->table_count; i++)
        if (table_verdict(&opacity->tables[i], &opacity->notions) != VERDICT_UNKNOWN) return true;
    for (size_t i = 0; i < job->results->len; i++)
        if (((Result *)job->results->pdata[i])->traces->len) return true;
    return false;
}

/* A result that failed its check, or NULL. */
static const Result *faulty_result(const Job *job) {
    for (size_t i = 0; i < job->results->len; i++)
        if (((const Result *)job->results->pdata[i])->fault) return job->results->pdata[i];
    return opacity_fault(job);
}

HypertwtlStatus job_status(Job *job) {
    static const HypertwtlStatus statuses[] = {[VERDICT_UNKNOWN] = HYPERTWTL_UNKNOWN,
                                               [VERDICT_HOLDS] = HYPERTWTL_HOLDS,
                                               [VERDICT_VIOLATED] = HYPERTWTL_VIOLATED};
    const Result *faulty = faulty_result(job);
    if (faulty) {
        diag_error(&job->diagnostics, NO_SPAN,
                   "the answer of the %s engine failed its check: %s.\nThis is a bug in hypertwtl. Please "
                   "report it, with the model and the formula.",
                   faulty->engine, faulty->fault);
        return HYPERTWTL_FAULT;
    }
    const Report report = job_report(job);
    return statuses[job_asks_opacity(job) ? opacity_verdict(opacity_answer(job)) : report_verdict(&report)];
}

static bool has_results(Job *job) {
    return (job->results->len || opacity_is_solved(job)) && job_status(job) != HYPERTWTL_FAULT;
}

/* NULL without results; else for the caller to free. */
static char *render(Job *job, ReportFormat format) {
    char *text = NULL;
    size_t length;
    FILE *stream = has_results(job) ? open_memstream(&text, &length) : NULL;
    if (!stream) return NULL;
    const Report report = job_report(job);
    job_write_report(job, &report, format, stream);
    const bool failed = ferror(stream);
    if (fclose(stream) != 0 || failed) g_clear_pointer(&text, free);
    return text;
}

const char *hypertwtl_text(HypertwtlJob *job) {
    return job->text ? job->text : (job->text = render(job, REPORT_TEXT));
}

const char *hypertwtl_json(HypertwtlJob *job) {
    return job->json ? job->json : (job->json = render(job, REPORT_JSON));
}

bool job_check_output(Job *job, const char *path) {
    if (job->prepared) g_clear_pointer(&job->diagnostics.error, g_free);
    return output_check(path, &job->diagnostics);
}

bool hypertwtl_write_csv(HypertwtlJob *job, const char *path) {
    if (!job_check_output(job, path)) return false;
    g_autofree char *text = render(job, REPORT_CSV);
    return text ? output_write(path, text, strlen(text), &job->diagnostics)
                : diag_error(&job->diagnostics, NO_SPAN, "there is no result to write");
}

static FigureOptions figure_options(const HypertwtlRequest *request) {
    return (FigureOptions){.width = request->width,
                           .font_size = request->font_size,
                           .mono = request->mono,
                           .panels = request->panels,
                           .snapshots = request->snapshots};
}

bool job_check_plot(Job *job, const char *path) {
    const FigureOptions options = figure_options(&job->request);
    return job_check_output(job, path) && figure_check(path, &options, job->model, &job->diagnostics);
}

/* Of several properties: the first that is violated, or else the first with traces, or else the first. */
static const Result *result_to_draw(const Job *job) {
    const Result *best = NULL;
    int best_rank = -1;
    for (size_t i = 0; i < job->results->len; i++) {
        const Result *result = job->results->pdata[i];
        const int rank = !result->traces->len ? 0 : result->verdict == VERDICT_VIOLATED ? 2 : 1;
        if (rank > best_rank) best = result, best_rank = rank;
    }
    return best;
}

static void note_figure_stopped(void *job) { ((Job *)job)->figure_stopped = true; }

/* A plan that was found at a limit is still drawn, so a figure has a budget of its own, without a time. */
static GBytes *draw(Job *job, const char *path) {
    if (job->budget->stop == STOP_MEMORY) malloc_trim(0); /* what the engine freed may still be resident */
    const FigureOptions options = figure_options(&job->request);
    g_autoptr(Budget) budget = budget_new(0, job->request.memory);
    job->figure_stopped = false;
    budget_hook(budget, note_figure_stopped, job);
    g_autoptr(Result) leak = opacity_is_solved(job) ? opacity_illustration(job, budget) : NULL;
    GBytes *figure = figure_draw_among(path, &options, job->model, leak ? leak : result_to_draw(job),
                                       job->results, budget, &job->diagnostics);
    budget_unhook(budget, job);
    job->figure_stopped = !figure && budget_stopped(budget);
    return figure;
}

bool hypertwtl_write_plot(HypertwtlJob *job, const char *path) {
    if (!job->model && !job_prepare(job)) return false;
    if (!job_check_plot(job, path) || job_status(job) == HYPERTWTL_FAULT) return false;
    g_autoptr(GBytes) figure = draw(job, path);
    return figure &&
           output_write(path, g_bytes_get_data(figure, NULL), g_bytes_get_size(figure), &job->diagnostics);
}

bool job_load_results(Job *job, const char *path) {
    Source *source = source_load(path, NO_SPAN, &job->diagnostics);
    if (!source) return false;
    g_ptr_array_add(job->sources, source);
    GPtrArray *results = results_read(source, job->model, job->budget, &job->diagnostics);
    job->figure_stopped = !results && job->budget->stop == STOP_MEMORY;
    if (results) g_ptr_array_extend_and_steal(job->results, results);
    return results;
}

bool job_write_smt2(Job *job, const char *path) {
    const Problem *problem = &((Task *)job->tasks->pdata[0])->problem;
    if (job->tasks->len > 1 || problem->question != QUESTION_HYPER)
        return diag_error(&job->diagnostics, NO_SPAN, "--smt2 needs one HyperTWTL formula with a time bound");
    if (problem->spec->knowledge_count)
        return diag_error(&job->diagnostics, NO_SPAN, "--smt2 cannot write a formula with 'knows'");
    if (problem->ranking)
        diag_warning(&job->diagnostics, NO_SPAN,
                     "--smt2 leaves out the objectives: the file asks only whether there is a plan");
    g_autoptr(GString) text = g_string_new(NULL);
    return budget_stopped(job->budget) || !unroll_write_smt2(problem, text) ||
           output_write(path, text->str, text->len, &job->diagnostics);
}

bool job_write_product(Job *job, const char *path) {
    if (job->model->kind != MODEL_NETWORK)
        return diag_error(&job->diagnostics, NO_SPAN, "--product needs a network (.tck or .ta files)");
    g_autoptr(GString) text = g_string_new(NULL);
    if (!network_admits(job->model, true, &job->diagnostics)) return false;
    return network_export(job->model, job->budget, text)
               ? output_write(path, text->str, text->len, &job->diagnostics)
               : job_model_ran_clean(job);
}
