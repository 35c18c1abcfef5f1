#include "report/values.h"

#include "report/report.h"
#include <math.h>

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

void append_view(GString *out, const KnowledgeText *about) {
    const bool needs_brackets = about->is_clockless && (about->view_count > 1 || about->view[0][0] != '(');
    if (about->is_clockless) g_string_append(out, needs_brackets ? "changes(" : "changes");
    for (size_t i = 0; i < about->view_count; i++)
        g_string_append(g_string_append(out, i ? " & " : ""), about->view[i]);
    if (needs_brackets) g_string_append_c(out, ')');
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
