/* The report for a person: the verdict first, then why, then the traces. */
#include "report/report.h"
#include "report/text/colour.h"
#include "report/text/columns.h"
#include "report/text/parts.h"
#include "report/values.h"
#include <string.h>

enum {
    LONGEST_FORMULA = 600,
    LONGEST_PHASE = 64,
    LONGEST_HEADING = 32,
    MOST_PHASE_ROWS = 24,
    MOST_DETAILED = 12
};

static bool leads_with(const Result *result, Role role) {
    return result->traces->len && result_trace(result, 0)->role == role;
}

static void write_holds(GString *out, const Result *result) {
    if (result->done == ABSENT)
        g_string_append(out, ".");
    else if (result->has_cost_bounds)
        g_string_append_printf(out, ": a plan is done at step %d. It is not proved optimal: %s.",
                               result->done, result->reason);
    else if (result->cost_count)
        g_string_append_printf(out, ": the %soptimal plan is done at step %d%s.",
                               result->front ? "Pareto-" : "", result->done,
                               result->earliest ? ", and no plan sooner" : "");
    else if (result->lower_bound != ABSENT && !leads_with(result, ROLE_WITNESS))
        g_string_append_printf(out, " for every run, by step %d. The least deadline is step %d or later.",
                               result->done, result->lower_bound);
    else if (result->lower_bound != ABSENT)
        g_string_append_printf(
            out, ": a plan is done at step %d, and none before step %d. It is not proved the earliest.",
            result->done, result->lower_bound);
    else if (leads_with(result, ROLE_WITNESS))
        g_string_append_printf(out, ": %s is done at step %d.",
                               result->earliest ? "the earliest plan" : "a plan", result->done);
    else
        g_string_append_printf(out, " for every run, by step %d%s.", result->done,
                               result->earliest ? " and no sooner" : "");
}

static void write_headline(GString *out, const Result *result) {
    if (result->name) g_string_append_printf(out, "%s: ", result->name);
    text_verdict(out, result->verdict, !result->name);
    if (result->verdict == VERDICT_HOLDS)
        write_holds(out, result);
    else if (result->verdict == VERDICT_UNKNOWN)
        g_string_append_printf(out, ": %s.", result->reason);
    else if (!leads_with(result, ROLE_COUNTEREXAMPLE))
        g_string_append(out, result->bound == ABSENT ? "." : ": there is no plan.");
    else if (result_trace(result, 0)->loop != ABSENT)
        g_string_append(out, ": the counterexample goes round a loop.");
    else
        g_string_append_printf(out, ": the counterexample fails at step %zu.",
                               result_trace(result, 0)->length - 1);
    g_string_append_c(out, '\n');
    if (result->known) g_string_append_printf(out, "Known so far: %s.\n", result->known);
    if (result->objective)
        g_string_append_printf(out, "Read as HyperSYM's objective \"%s\" (--literal reads it as written).\n",
                               result->objective);
    if (!result->formula) return;
    append_clipped(g_string_append(out, result->objective ? "Solved as: " : "Formula: "), result->formula,
                   LONGEST_FORMULA);
    g_string_append_c(out, '\n');
    if (result->bound != ABSENT) g_string_append_printf(out, "Time bound: %d\n", result->bound);
}

static void write_costs(GString *out, const Result *result) {
    g_autoptr(Columns) columns = columns_new(4);
    columns_add(columns, "objective");
    columns_next(columns);
    columns_add(columns, "value");
    columns_add(columns, "%s", result->has_cost_bounds ? "lower bound" : "");
    for (size_t i = 0; i < result->cost_count; i++) {
        columns_add(columns, "%zu", i + 1);
        append_clipped(columns_next(columns), result->objective_texts[i], LONGEST_PHASE);
        append_number(columns_next(columns), result->costs[i]);
        GString *bound = columns_next(columns);
        if (result->has_cost_bounds) append_number(bound, result->cost_bounds[i]);
    }
    columns_write(columns, SIZE_MAX, g_string_append_c(out, '\n'));
}

/* The objectives that phases have a share of. Returns their number. */
static size_t list_shared(const Result *result, size_t *shared) {
    const Cost *shares = NULL;
    for (size_t i = 0; i < result->phases->len && !shares; i++)
        shares = g_array_index(result->phases, Phase, i).shares;
    size_t count = 0;
    for (size_t i = 0; shares && i < result->cost_count; i++)
        if (shares[i] != ABSENT) shared[count++] = i;
    return count;
}

static void write_phases(GString *out, const Result *result) {
    const GArray *phases = result->phases;
    size_t shared[LIMIT_OBJECTIVES];
    const size_t shared_count = list_shared(result, shared);
    g_autoptr(Columns) columns = columns_new(4 + shared_count);
    columns_add(columns, "phase");
    columns_next(columns);
    columns_add(columns, "window");
    columns_add(columns, "done");
    for (size_t k = 0; k < shared_count; k++) columns_add(columns, "share of %zu", shared[k] + 1);
    for (size_t i = 0; i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        columns_add(columns, "%zu", i + 1);
        append_clipped(columns_next(columns), phase->formula, LONGEST_PHASE);
        GString *window = columns_next(columns), *done = columns_next(columns);
        if (phase->opens != ABSENT) g_string_printf(window, "%d-%d", phase->opens, phase->closes);
        if (phase->done != ABSENT)
            append_number(done, phase->done);
        else
            g_string_append(done, phase->start == ABSENT ? "not reached" : "not met");
        for (size_t k = 0; k < shared_count; k++) {
            GString *share = columns_next(columns);
            if (phase->shares) append_number(share, phase->shares[shared[k]]);
        }
    }
    g_string_append_c(out, '\n');
    columns_write(columns, MOST_PHASE_ROWS, out);
}

static const char *role_heading(const Result *result, Role role) {
    switch (role) {
    case ROLE_WITNESS: return result->bound == ABSENT ? "Witness" : "Plan";
    case ROLE_COUNTEREXAMPLE: return "Counterexample";
    case ROLE_EXAMPLE:
        return result->relaxation != ABSENT ? "Example, with the later windows"
                                            : "Example: runs that satisfy the body together";
    case ROLE_REFUTATION:
        return result_shows(result, ROLE_EXAMPLE)
                   ? "Refutation: the runs that defeat this example"
                   : "Refutation: runs on which the premise is true and the conclusion is not";
    case ROLE_INDUCTION: return "States that break the induction step; they need not be reachable";
    }
    return NULL;
}

static void write_groups(GString *out, const Model *model, const Result *result) {
    for (size_t first = 0, next; first < result->traces->len; first = next) {
        const Role role = result_trace(result, first)->role;
        for (next = first + 1; next < result->traces->len && result_trace(result, next)->role == role;)
            next++;
        const Group group = {model, result, (Trace **)result->traces->pdata + first, next - first};
        g_string_append_printf(out, "\n%s\n", role_heading(result, role));
        text_traces(&group, out);
        text_maps(&group, out);
    }
}

static void write_stats(GString *out, const Result *result) {
    g_string_append_printf(out, "\nEngine: %s\n", result->engine ? result->engine : "none");
    for (size_t i = 0; i < result->statistics->len; i++) {
        const Statistic *statistic = &g_array_index(result->statistics, Statistic, i);
        g_string_append_printf(out, "  %s: ", statistic->name);
        append_decimal(out, statistic->value);
        g_string_append_c(out, '\n');
    }
}

static void write_result(GString *out, const Report *report, const Result *result) {
    write_headline(out, result);
    text_reasons(report->model, result, out);
    if (result->cost_count) write_costs(out, result);
    if (result->phases->len) write_phases(out, result);
    write_groups(out, report->model, result);
    if (report->stats) write_stats(out, result);
}

static bool table_suffices(const Report *report, const Result *result) {
    return report->count != 1 && !report->stats &&
           (report->swept || (report->count > MOST_DETAILED && result->verdict == VERDICT_HOLDS));
}

/* The notes of results that have only their row in the table, each once. */
typedef struct Footnotes {
    GHashTable *numbers; /* by sentence */
    GString *text;
} Footnotes;

static void refer_to_notes(const Footnotes *footnotes, const GPtrArray *notes, GString *remark) {
    for (size_t i = 0; i < notes->len; i++) {
        char *note = notes->pdata[i];
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(footnotes->numbers, note));
        if (!number) {
            number = g_hash_table_size(footnotes->numbers) + 1;
            g_hash_table_insert(footnotes->numbers, note, GUINT_TO_POINTER(number));
            g_string_append_printf(footnotes->text, "%s[%u] %s\n", number == 1 ? "\n" : "", number, note);
        }
        g_string_append_printf(remark, "%s[%u]", remark->len ? " " : "", number);
    }
}

/* The objective's text, unless the results differ in it. */
static void write_cost_heading(GString *out, const Report *report, size_t objective) {
    const char *common = NULL;
    bool differ = false;
    for (size_t i = 0; i < report->count; i++) {
        const char *text = report->results[i]->objective_texts[objective];
        differ |= common && text && !g_str_equal(common, text);
        if (text) common = text;
    }
    if (differ)
        g_string_append_printf(out, "objective %zu", objective + 1);
    else
        append_clipped(out, common, LONGEST_HEADING);
}

static bool is_one_front(const Report *report) {
    for (size_t i = 0; i < report->count; i++)
        if (g_strcmp0(report->results[i]->front, "") != 0) return false;
    return true;
}

static void write_summary(GString *out, const Report *report) {
    size_t counts[3] = {0}, optimal = 0;
    for (size_t i = 0; i < report->count; i++) {
        counts[report->results[i]->verdict]++;
        optimal += report->results[i]->cost_count && !report->results[i]->has_cost_bounds;
    }
    text_verdict(out, report_verdict(report), true);
    if (!is_one_front(report))
        g_string_append_printf(out, ": of %zu properties, %zu hold, %zu violated, %zu unknown.\n\n",
                               report->count, counts[VERDICT_HOLDS], counts[VERDICT_VIOLATED],
                               counts[VERDICT_UNKNOWN]);
    else if (counts[VERDICT_UNKNOWN])
        g_string_append_printf(out, ": the Pareto front is not complete. %zu of its points %s proved.\n\n",
                               optimal, optimal == 1 ? "is" : "are");
    else
        g_string_append_printf(out, ": the Pareto front has %zu point%s.\n\n", optimal,
                               optimal == 1 ? "" : "s");
}

static void write_overview(GString *out, const Report *report) {
    const size_t cost_count = report_cost_count(report);
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) notes = g_string_new(NULL);
    g_autoptr(Columns) columns = columns_new(3 + cost_count);
    columns_add(columns, "property");
    columns_add(columns, "verdict");
    for (size_t k = 0; k < cost_count; k++) write_cost_heading(columns_next(columns), report, k);
    columns_next(columns);
    for (size_t i = 0; i < report->count; i++) {
        const Result *result = report->results[i];
        append_clipped(columns_next(columns), result->name ? result->name : "",
                       result->name == result->formula ? LONGEST_PHASE : LONGEST_FORMULA);
        columns_add(columns, "%s", verdict_name(result->verdict));
        for (size_t k = 0; k < cost_count; k++) {
            GString *cost = columns_next(columns);
            if (k < result->cost_count) append_number(cost, result->costs[k]);
        }
        GString *remark = columns_next(columns);
        if (result->done != ABSENT) g_string_printf(remark, "done at step %d", result->done);
        if (result->lower_bound != ABSENT)
            g_string_append_printf(remark, ", none before %d", result->lower_bound);
        if (result->has_cost_bounds) g_string_append(remark, ", not proved optimal");
        if (result->vacuous) g_string_append(remark, ", vacuously");
        if (result->relaxation != ABSENT) g_string_printf(remark, "relaxation %d", result->relaxation);
        if (leads_with(result, ROLE_COUNTEREXAMPLE) && result_trace(result, 0)->loop == ABSENT)
            g_string_printf(remark, "fails at step %zu", result_trace(result, 0)->length - 1);
        if (result->verdict == VERDICT_UNKNOWN) g_string_append(remark, result->reason);
        if (table_suffices(report, result))
            refer_to_notes(&(Footnotes){numbers, notes}, result->notes, remark);
    }
    write_summary(out, report);
    columns_write(columns, SIZE_MAX, out);
    g_string_append(out, notes->str);
}

void report_text(const Report *report, FILE *out) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (report->count != 1 || (report->results[0]->front && report->results[0]->cost_count))
        write_overview(text, report);
    for (size_t i = 0; i < report->count; i++) {
        const Result *result = report->results[i];
        if (!table_suffices(report, result))
            write_result(g_string_append(text, text->len ? "\n" : ""), report, result);
    }
    text_write(text, report->colour, out);
}
