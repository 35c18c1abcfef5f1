/* As schema/opacity.schema.json describes it. */
#include "report/json_parts.h"
#include "report/opacity/leaking_runs.h"
#include "report/opacity/report.h"

static void put_greatest_k(JsonWriter *json, const OpacityTable *table) {
    if (table->k_holds == EVER) {
        put_string(json, "greatest_k", "every");
    } else if (table->k_fails == 0) {
        put_string(json, "greatest_k", "none");
    } else if (table_has_greatest_k(table)) {
        put_integer(json, "greatest_k", table->k_holds);
    } else {
        if (table->k_holds != ABSENT) put_integer(json, "holds_at_k", table->k_holds);
        if (table->k_fails != EVER) put_integer(json, "fails_at_k", table->k_fails);
    }
}

static void put_verdict(JsonWriter *json, Verdict verdict, bool is_checked) {
    put_string(json, "verdict", verdict_name(verdict));
    if (verdict != VERDICT_UNKNOWN)
        put_string(json, "checked", checked_name(is_checked ? CHECKED_ANSWER : CHECKED_NOTHING));
}

static void put_notion(JsonWriter *json, const OpacityAnswer *answer, const OpacityTable *table,
                       Notion notion, const LeakingRuns *leaks) {
    const NotionRow *row = &table->rows[notion];
    open_line(json, notion_names[notion], '{');
    put_verdict(json, row->verdict, row->is_checked);
    if (notion == NOTION_K_STEP && answer->notions.k != ABSENT) put_integer(json, "k", answer->notions.k);
    if (notion == NOTION_K_STEP) put_greatest_k(json, table);
    if (row->leak.run) {
        put_integer(json, "step", row->leak.step);
        put_string(json, "observed", row->leak.observed);
        if (notion_is_delayed(notion)) put_integer(json, "revealed", row->leak.revealed);
        put_string(json, "trace", leaking_run_name(leaks, row->leak.run));
    }
    put_close(json, '}');
}

static void put_table(JsonWriter *json, const OpacityAnswer *answer, const OpacityTable *table,
                      const LeakingRuns *leaks) {
    open_line(json, NULL, '{');
    put_string(json, "observer", table->observer);
    put_string(json, "plan", table->plan);
    if (table->plan) put_integer(json, "last_step", table->last_step);
    put_verdict(json, table_verdict(table, &answer->notions), table_is_checked(table, &answer->notions));
    if (table->notes->len) {
        open_line(json, "notes", '[');
        for (size_t i = 0; i < table->notes->len; i++) put_string(json, NULL, table->notes->pdata[i]);
        put_close(json, ']');
    }
    put_open(json, "notions", '{');
    for (Notion notion = 0; notion < NOTION_COUNT; notion++)
        if (answer->notions.has[notion]) put_notion(json, answer, table, notion, leaks);
    put_close(json, '}');
    put_close(json, '}');
}

/* `chosen` is NULL for all. */
static void put_zones(JsonWriter *json, const CameraAnswer *cameras, const bool *chosen) {
    put_open(json, "zones", '[');
    for (size_t i = 0; i < cameras->zone_count; i++)
        if (!chosen || chosen[i]) put_string(json, NULL, cameras->zones[i]);
    put_close(json, ']');
}

static void put_least_set(JsonWriter *json, const char *key, const CameraAnswer *cameras,
                          const LeastSet *set) {
    open_line(json, key, '{');
    if (set->is_impossible) {
        put_boolean(json, "impossible", true);
    } else {
        if (set->members) put_zones(json, cameras, set->members);
        put_boolean(json, "least", least_set_is_settled(set));
        put_integer(json, "lower_bound", (int64_t)set->lower_bound);
    }
    put_close(json, '}');
}

static void put_cameras(JsonWriter *json, const CameraAnswer *cameras) {
    open_line(json, NULL, '{');
    put_string(json, "observer", cameras->observer);
    put_string(json, "notion", notion_names[cameras->notion]);
    put_zones(json, cameras, NULL);
    put_least_set(json, "expose", cameras, &cameras->exposing);
    put_least_set(json, "switch_off", cameras, &cameras->protecting);
    put_close(json, '}');
}

void opacity_report_json(const Report *report, const OpacityAnswer *answer, FILE *out) {
    g_auto(LeakingRuns) leaks = leaking_runs_of(answer);
    JsonWriter json = json_writer_start(out);
    put_open(&json, NULL, '{');
    put_integer(&json, "format", RESULT_FORMAT);
    if (report->error) put_error(&json, report->error);
    put_string(&json, "verdict", verdict_name(opacity_verdict(answer)));
    put_string(&json, "secret", answer->secret);
    put_string(&json, "agent", answer->agent);
    put_line(&json, "reason", answer->reason);
    put_line(&json, "note", answer->note);
    open_line(&json, "tables", '[');
    for (size_t i = 0; i < answer->table_count; i++) put_table(&json, answer, &answer->tables[i], &leaks);
    put_close(&json, ']');
    if (answer->camera_count) {
        open_line(&json, "cameras", '[');
        for (size_t i = 0; i < answer->camera_count; i++) put_cameras(&json, &answer->cameras[i]);
        put_close(&json, ']');
    }
    open_line(&json, "traces", '[');
    for (size_t i = 0; i < leaks.named->traces->len; i++)
        put_trace(&json, report->model, result_trace(leaks.named, i));
    put_close(&json, ']');
    put_close(&json, '}');
    json_writer_finish(&json);
}
