/* For a person: the verdict, the tables, the cameras, and the runs that leak. */
#include "report/opacity/leaking_runs.h"
#include "report/opacity/report.h"
#include "report/text/colour.h"
#include "report/text/columns.h"
#include "report/text/parts.h"

/* Past that many tables, one that is opaque and has no note has only its row in the overview. */
enum { MOST_DETAILED = 12, LONGEST_SECRET = 600, LONGEST_OBSERVATION = 80 };

static bool has_one_observer(const OpacityAnswer *answer) {
    return answer->tables[0].observer == answer->tables[answer->table_count - 1].observer;
}

static void write_tally(GString *out, const OpacityAnswer *answer) {
    size_t counts[3] = {0};
    for (size_t i = 0; i < answer->table_count; i++)
        counts[table_verdict(&answer->tables[i], &answer->notions)]++;
    const char *subjects = has_one_observer(answer) ? "plans"
                           : answer->tables[0].plan ? "pairs of an observer and a plan"
                                                    : "observers";
    g_string_append_printf(out, ": of %zu %s, %zu opaque, %zu leaking, %zu unknown.\n", answer->table_count,
                           subjects, counts[VERDICT_HOLDS], counts[VERDICT_VIOLATED],
                           counts[VERDICT_UNKNOWN]);
}

static void write_check(GString *out, const OpacityAnswer *answer) {
    size_t rows[3] = {0}, checked[3] = {0}; /* by verdict */
    for (const OpacityTable *table = answer->tables; table < answer->tables + answer->table_count; table++)
        for (Notion notion = 0; notion < NOTION_COUNT; notion++) {
            if (!answer->notions.has[notion]) continue;
            rows[table->rows[notion].verdict]++;
            checked[table->rows[notion].verdict] += table->rows[notion].is_checked;
        }
    const size_t leaks = rows[VERDICT_VIOLATED], settled = leaks + rows[VERDICT_HOLDS];
    const size_t confirmed = checked[VERDICT_VIOLATED] + checked[VERDICT_HOLDS];
    if (!settled) return;
    g_string_append(out, "Checked apart from the engine: ");
    if (confirmed == settled || !confirmed)
        g_string_append(out, confirmed ? "every verdict" : "nothing");
    else
        g_string_append_printf(out, "%zu of the %zu verdicts%s", confirmed, settled,
                               leaks && checked[VERDICT_VIOLATED] == leaks ? ", and among them every leak"
                                                                           : "");
    g_string_append(out, ".\n");
}

static void write_opening(GString *out, const OpacityAnswer *answer) {
    const Verdict verdict = opacity_verdict(answer);
    const bool tells_reason = answer->table_count <= 1 && verdict == VERDICT_UNKNOWN;
    text_verdict(out, verdict, true);
    if (tells_reason)
        g_string_append_printf(out, ": %s.\n", answer->reason);
    else if (answer->table_count > 1)
        write_tally(out, answer);
    else
        g_string_append(out,
                        verdict == VERDICT_HOLDS ? ": the secret is opaque.\n" : ": the secret leaks.\n");
    if (answer->reason && !tells_reason)
        g_string_append_printf(out, "Not all is settled: %s.\n", answer->reason);
    if (!answer->table_count) return;
    append_clipped(g_string_append(out, "Secret: "), answer->secret, LONGEST_SECRET);
    g_string_append_c(out, '\n');
    if (answer->agent) g_string_append_printf(out, "Agent: %s\n", answer->agent);
    if (has_one_observer(answer)) g_string_append_printf(out, "Observer: %s\n", answer->tables[0].observer);
    if (answer->note) g_string_append_printf(out, "%s\n", answer->note);
    write_check(out, answer);
}

static void append_notion(GString *out, Notion notion, const NotionChoice *notions) {
    if (notion == NOTION_K_STEP && notions->k != ABSENT)
        g_string_append_printf(out, "%d-step", notions->k);
    else
        g_string_append(out, notion_names[notion]);
}

static void append_greatest_k(GString *out, const OpacityTable *table) {
    if (table->k_holds == EVER || table->k_fails == 0) {
        g_string_append(out, table->k_holds == EVER ? "opaque for every K" : "opaque for no K");
    } else if (table_has_greatest_k(table)) {
        g_string_append_printf(out, "greatest K is %d", table->k_holds);
    } else {
        if (table->k_holds != ABSENT) g_string_append_printf(out, "opaque for K = %d", table->k_holds);
        if (table->k_fails != EVER)
            g_string_append_printf(out, "%s for K = %d", table->k_holds != ABSENT ? ", not" : "leaks",
                                   table->k_fails);
    }
}

static void summarise_row(GString *cell, const OpacityTable *table, Notion notion, int32_t tested_k) {
    const NotionRow *row = &table->rows[notion];
    if (row->leak.run)
        g_string_append_printf(cell, "step %d", row->leak.step);
    else
        g_string_append(cell, opacity_word(row->verdict));
    if (notion == NOTION_K_STEP && tested_k == ABSENT && row->leak.run)
        g_string_append_printf(cell, " (K = %d)", row->leak.lag);
}

/* A row for each table, with the step at which each notion leaks. */
static void write_summary(GString *out, const OpacityAnswer *answer) {
    const NotionChoice *notions = &answer->notions;
    const bool has_plans = answer->tables[0].plan, has_observers = !has_one_observer(answer);
    size_t count = (size_t)has_plans + has_observers;
    for (Notion notion = 0; notion < NOTION_COUNT; notion++) count += notions->has[notion];
    g_autoptr(Columns) columns = columns_new(count);
    if (has_observers) columns_add(columns, "observer");
    if (has_plans) columns_add(columns, "plan");
    for (Notion notion = 0; notion < NOTION_COUNT; notion++)
        if (notions->has[notion]) append_notion(columns_next(columns), notion, notions);
    for (const OpacityTable *table = answer->tables; table < answer->tables + answer->table_count; table++) {
        if (has_observers) columns_add(columns, "%s", table->observer);
        if (has_plans) columns_add(columns, "%s", table->plan);
        for (Notion notion = 0; notion < NOTION_COUNT; notion++)
            if (notions->has[notion]) summarise_row(columns_next(columns), table, notion, notions->k);
    }
    columns_write(columns, SIZE_MAX, g_string_append_c(out, '\n'));
}

enum { CELL_NOTION, CELL_VERDICT, CELL_RUN, CELL_STEP, CELL_OBSERVED, CELL_REMARK, CELL_COUNT };

static void add_notion_row(GString *const *cells, const OpacityTable *table, Notion notion,
                           const LeakingRuns *leaks) {
    const Disclosure *leak = &table->rows[notion].leak;
    g_string_append(cells[CELL_VERDICT], opacity_word(table->rows[notion].verdict));
    if (leak->run) {
        if (!table->plan) g_string_append(cells[CELL_RUN], leaking_run_name(leaks, leak->run));
        g_string_printf(cells[CELL_STEP], "%d", leak->step);
        append_clipped(cells[CELL_OBSERVED], leak->observed, LONGEST_OBSERVATION);
        if (notion_is_delayed(notion))
            g_string_printf(cells[CELL_REMARK], "reveals step %d%s", leak->revealed,
                            notion == NOTION_K_STEP ? "; " : "");
    }
    if (notion == NOTION_K_STEP) append_greatest_k(cells[CELL_REMARK], table);
}

static void write_notions(GString *out, const OpacityTable *table, const NotionChoice *notions,
                          const LeakingRuns *leaks) {
    static const char *const headings[CELL_COUNT] = {"notion", "verdict", "run", "step", "observation", ""};
    const bool has_leak = table_verdict(table, notions) == VERDICT_VIOLATED;
    const bool is_shown[CELL_COUNT] = {true, true, has_leak && !table->plan, has_leak, has_leak, true};
    size_t count = 0;
    for (size_t cell = 0; cell < CELL_COUNT; cell++) count += is_shown[cell];
    g_autoptr(Columns) columns = columns_new(count);
    for (size_t cell = 0; cell < CELL_COUNT; cell++)
        if (is_shown[cell]) columns_add(columns, "%s", headings[cell]);
    for (Notion notion = 0; notion < NOTION_COUNT; notion++) {
        if (!notions->has[notion]) continue;
        GString *cells[CELL_COUNT];
        for (size_t cell = 0; cell < CELL_COUNT; cell++)
            cells[cell] = is_shown[cell] ? columns_next(columns) : NULL;
        append_notion(cells[CELL_NOTION], notion, notions);
        add_notion_row(cells, table, notion, leaks);
    }
    columns_write(columns, SIZE_MAX, out);
}

static void write_table(GString *out, const OpacityAnswer *answer, const OpacityTable *table,
                        const LeakingRuns *leaks) {
    if (table->plan)
        g_string_append_printf(out, "\n%s, steps 0 to %d", table->plan, table->last_step);
    else
        g_string_append(out, "\nEvery run, for all time");
    if (!has_one_observer(answer)) g_string_append_printf(out, ", seen by %s", table->observer);
    write_notions(g_string_append_c(out, '\n'), table, &answer->notions, leaks);
    for (size_t i = 0; i < table->notes->len; i++)
        g_string_append_printf(out, "%s\n", (const char *)table->notes->pdata[i]);
}

/* `goal` follows "zones", as "that expose the secret". */
static void write_least_set(GString *out, const CameraAnswer *cameras, const LeastSet *set,
                            const char *goal) {
    const bool is_least = least_set_is_settled(set);
    g_string_append_printf(out, "  Fewest zones %s: ", goal);
    if (!is_least) g_string_append_printf(out, "unknown; at least %zu", set->lower_bound);
    if (set->members) g_string_append_printf(out, is_least ? "%zu" : ", at most %zu", set->size);
    for (size_t i = 0, listed = 0; set->members && i < cameras->zone_count; i++)
        if (set->members[i]) g_string_append_printf(out, "%s%s", listed++ ? ", " : " (", cameras->zones[i]);
    g_string_append(out, set->members && set->size ? ").\n" : ".\n");
}

static void write_cameras(GString *out, const OpacityAnswer *answer, const CameraAnswer *cameras) {
    g_string_append_printf(out, "\nThe %zu zone%s of %s, for ", cameras->zone_count,
                           cameras->zone_count == 1 ? "" : "s", cameras->observer);
    append_notion(out, cameras->notion, &answer->notions);
    g_string_append(out, " opacity\n");
    if (cameras->exposing.is_impossible) {
        g_string_append(out, "  The secret is kept even with every zone on.\n");
    } else if (cameras->protecting.is_impossible) {
        g_string_append(out, "  The secret is exposed even with every zone off.\n");
    } else {
        write_least_set(out, cameras, &cameras->exposing, "that expose the secret");
        write_least_set(out, cameras, &cameras->protecting, "to switch off to keep it");
    }
}

void opacity_report_text(const Report *report, const OpacityAnswer *answer, FILE *out) {
    g_auto(LeakingRuns) leaks = leaking_runs_of(answer);
    g_autoptr(GString) text = g_string_new(NULL);
    write_opening(text, answer);
    if (answer->table_count > 1) write_summary(text, answer);
    for (const OpacityTable *table = answer->tables; table < answer->tables + answer->table_count; table++)
        if (answer->table_count <= MOST_DETAILED || table->notes->len ||
            table_verdict(table, &answer->notions) == VERDICT_VIOLATED)
            write_table(text, answer, table, &leaks);
    for (size_t i = 0; i < answer->camera_count; i++) write_cameras(text, answer, &answer->cameras[i]);
    if (leaks.named->traces->len) g_string_append(text, "\nRuns that leak");
    for (size_t i = 0; i < leaks.named->traces->len; i++) {
        const Group group = {report->model, leaks.named, (Trace **)leaks.named->traces->pdata + i, 1};
        text_traces(&group, g_string_append_c(text, '\n'));
        text_maps(&group, text);
    }
    text_write(text, report->colour, out);
}
