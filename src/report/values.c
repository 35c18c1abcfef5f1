#include "report/values.h"

#include "report/report.h"
#include <math.h>

Verdict report_verdict(const Report *report) {
    Verdict verdict = VERDICT_HOLDS;
    for (size_t i = 0; i < report->count && verdict != VERDICT_VIOLATED; i++)
        if (report->results[i]->verdict != VERDICT_HOLDS) verdict = report->results[i]->verdict;
    return verdict;
}

void append_number(GString *out, int64_t number) {
    char digits[20];
    size_t count = 0;
    if (number < 0) g_string_append_c(out, '-');
    for (uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number; rest || !count; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count) g_string_append_c(out, digits[--count]);
}

void append_place(GString *out, const Model *model, Value pos) {
    if (!model->grid) {
        g_string_append(out, g_quark_to_string((Symbol)pos));
        return;
    }
    g_string_append_c(out, 's');
    g_string_append_c(out, '_');
    append_number(out, grid_y(model->grid, (Cell)pos));
    g_string_append_c(out, '_');
    append_number(out, grid_x(model->grid, (Cell)pos));
}

void append_value(GString *out, const Model *model, VariableId variable, Value value) {
    switch (signature_variable(model->vocabulary.signature, variable)->sort.kind) {
    case SORT_BOOL: g_string_append(out, value ? "true" : "false"); break;
    case SORT_SYMBOL: g_string_append(out, g_quark_to_string((Symbol)value)); break;
    case SORT_CELL: append_place(out, model, value); break;
    default: append_number(out, value);
    }
}

void append_decimal(GString *out, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(out, g_ascii_formatd(text, sizeof text, "%.15g", round(number * 1e6) / 1e6 + 0.0));
}
