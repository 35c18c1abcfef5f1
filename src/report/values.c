#include "report/values.h"

#include "model/robot_machine.h"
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

Deed trace_deed(const Trace *trace, size_t step) {
    const Machine *machine = trace->machine;
    const Step now = trace->steps[step];
    if (machine_pos(machine, now.state) != machine_pos(machine, now.to)) return DEED_MOVES;
    const Robot *robot = machine_robot(machine);
    if (!robot || trace_value(trace, step, VAR_CRASHED)) return DEED_WAITS;
    const Machine *free_moving = machine;
    while (free_moving->base) free_moving = free_moving->base;
    g_autofree char *refusal =
        robot_describe_refusal(free_moving, machine_step_in(machine, now, free_moving).state, now.action);
    if (refusal) return DEED_WAITS;
    for (size_t i = 0; i < robot->action_count; i++)
        if (robot->actions[i].name == now.action) return DEED_ACTS;
    return g_str_has_prefix(symbol_name(now.action), "turn-") ? DEED_TURNS : DEED_WAITS;
}
