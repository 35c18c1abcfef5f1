#include "report/values.h"

#include "base/digits.h"
#include "report/report.h"
#include <math.h>

Verdict report_verdict(const Report *report) {
    Verdict verdict = VERDICT_HOLDS;
    for (size_t i = 0; i < report->count && verdict != VERDICT_VIOLATED; i++)
        if (report->results[i]->verdict != VERDICT_HOLDS) verdict = report->results[i]->verdict;
    return verdict;
}

void append_number(GString *out, int64_t number) {
    char text[NUMBER_SIZE];
    g_string_append_len(out, text, spell_number(text, number) - text);
}

void append_place(GString *out, const Model *model, Value pos) {
    char name[CELL_NAME_SIZE];
    g_string_append(out,
                    model->grid ? grid_cell_name(model->grid, (Cell)pos, name) : symbol_name((Symbol)pos));
}

void append_value(GString *out, const Model *model, VariableId variable, Value value) {
    switch (signature_variable(model->vocabulary.signature, variable)->sort.kind) {
    case SORT_BOOL: g_string_append(out, value ? "true" : "false"); break;
    case SORT_SYMBOL: g_string_append(out, symbol_name((Symbol)value)); break;
    case SORT_CELL: append_place(out, model, value); break;
    default: append_number(out, value);
    }
}

void append_decimal(GString *out, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(out, g_ascii_formatd(text, sizeof text, "%.15g", round(number * 1e6) / 1e6 + 0.0));
}
