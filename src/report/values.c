#include "report/values.h"

#include "report/report.h"
#include <math.h>
#include <string.h>

size_t report_cost_count(const Report *report) {
    size_t count = 0;
    for (size_t i = 0; i < report->count; i++) count = MAX(count, report->results[i]->cost_count);
    return count;
}

Verdict report_verdict(const Report *report) {
    Verdict verdict = VERDICT_HOLDS;
    for (size_t i = 0; i < report->count && verdict != VERDICT_VIOLATED; i++)
        if (report->results[i]->verdict != VERDICT_HOLDS) verdict = report->results[i]->verdict;
    return verdict;
}

void append_place(GString *out, const Model *model, Value pos) {
    append_value(out, model->grid, SORT(model->grid ? SORT_CELL : SORT_SYMBOL), pos);
}

void append_variable(GString *out, const Model *model, VariableId variable, Value value) {
    append_value(out, model->grid, signature_variable(model->vocabulary.signature, variable)->sort, value);
}

/* An expression has brackets, which it does not need alone. */
static void append_lone_value(GString *out, const char *value) {
    const bool has_brackets = value[0] == '(' && g_str_has_suffix(value, ")");
    g_string_append_len(out, value + has_brackets, (gssize)strlen(value) - (has_brackets ? 2 : 0));
}

void append_view(GString *out, const KnowledgeText *about) {
    if (about->is_clockless) g_string_append(out, "changes(");
    if (about->view_count == 1) append_lone_value(out, about->view[0]);
    for (size_t i = 0; about->view_count > 1 && i < about->view_count; i++)
        g_string_append(g_string_append(out, i ? " & " : ""), about->view[i]);
    if (about->is_clockless) g_string_append_c(out, ')');
}

void append_knowledge(GString *out, const KnowledgeText *about) {
    append_view(g_string_append(out, "knows("), about);
    g_string_append(g_string_append(out, ", "), about->fact);
    if (about->look_back == EVER)
        g_string_append(out, ", ever");
    else if (about->look_back)
        append_number(g_string_append(out, ", "), about->look_back);
    g_string_append_c(out, ')');
}

void append_decimal(GString *out, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(out, g_ascii_formatd(text, sizeof text, "%.15g", round(number * 1e6) / 1e6 + 0.0));
}

bool text_needs_escapes(const char *text) {
    while (*text >= ' ' && *text <= '~') text++;
    if (!*text || !g_utf8_validate(text, -1, NULL)) return *text;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        if (c != '\t' && c != '\n' && c != ' ' && (!g_unichar_isprint(c) || g_unichar_isspace(c)))
            return true;
    }
    return false;
}
