#include "report/values.h"

#include "report/report.h"
#include <math.h>
#include <string.h>

Verdict report_verdict(const Report *report) {
    Verdict verdict = VERDICT_HOLDS;
    for (size_t i = 0; i < report->count && verdict != VERDICT_VIOLATED; i++)
        if (report->results[i]->verdict != VERDICT_HOLDS) verdict = report->results[i]->verdict;
    return verdict;
}

char *spell_number(char *to, int64_t number) {
    char digits[NUMBER_SIZE];
    size_t count = 0;
    if (number < 0) *to++ = '-';
    for (uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number; rest || !count; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count) *to++ = digits[--count];
    return to;
}

char *spell_cell(char *to, int x, int y) {
    return spell_number(stpcpy(spell_number(stpcpy(to, "s_"), y), "_"), x);
}

void append_number(GString *out, int64_t number) {
    char text[NUMBER_SIZE];
    g_string_append_len(out, text, spell_number(text, number) - text);
}

void append_place(GString *out, const Model *model, Value pos) {
    const Grid *grid = model->grid;
    char text[2 * NUMBER_SIZE];
    if (grid)
        g_string_append_len(out, text,
                            spell_cell(text, grid_x(grid, (Cell)pos), grid_y(grid, (Cell)pos)) - text);
    else
        g_string_append(out, symbol_name((Symbol)pos));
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
