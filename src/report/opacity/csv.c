/* With plans, a row for each observer, plan and notion. Without, the runs that leak, as any traces. */
#include "report/csv_writer.h"
#include "report/opacity/leaking_runs.h"
#include "report/opacity/report.h"
#include "report/values.h"

/* ABSENT gives an empty field. */
static void add_count(GString *row, int32_t count) {
    if (count != ABSENT) append_number(row, count);
    g_string_append_c(row, ',');
}

static void add_greatest_k(GString *row, const OpacityTable *table) {
    if (table->k_holds == EVER || table->k_fails == 0)
        csv_add_text(row, table->k_holds == EVER ? "every" : "none");
    else
        add_count(row, table_has_greatest_k(table) ? table->k_holds : ABSENT);
}

static void add_notion(GString *row, const OpacityAnswer *answer, const OpacityTable *table, Notion notion) {
    const Disclosure *leak = &table->rows[notion].leak;
    csv_add_text(row, table->plan);
    csv_add_text(row, table->observer);
    csv_add_text(row, notion_names[notion]);
    csv_add_text(row, verdict_name(table->rows[notion].verdict));
    add_count(row, leak->run ? leak->step : ABSENT);
    csv_add_text(row, leak->observed);
    add_count(row, leak->run && notion_is_delayed(notion) ? leak->revealed : ABSENT);
    add_count(row, notion == NOTION_K_STEP ? answer->notions.k : ABSENT);
    if (notion == NOTION_K_STEP)
        add_greatest_k(row, table);
    else
        add_count(row, ABSENT);
}

void opacity_report_csv(const Report *report, const OpacityAnswer *answer, FILE *out) {
    if (!answer->table_count || !answer->tables[0].plan) {
        g_auto(LeakingRuns) leaks = leaking_runs_of(answer);
        report_csv(&(Report){.model = report->model, .results = &leaks.named, .count = 1}, out);
        return;
    }
    g_autoptr(GString) row =
        g_string_new("plan,observer,notion,verdict,step,observed,revealed,k,greatest_k,");
    csv_end_row(row, out);
    for (size_t i = 0; i < answer->table_count; i++)
        for (Notion notion = 0; notion < NOTION_COUNT; notion++) {
            if (!answer->notions.has[notion]) continue;
            add_notion(row, answer, &answer->tables[i], notion);
            csv_end_row(row, out);
        }
}
