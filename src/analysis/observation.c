#include "analysis/observation.h"

#include "logic/hyper/lexer.h"
#include "logic/hyper/print.h"
#include "logic/hyper/spelling.h"
#include "model/joint_step.h"
#include "model/value_text.h"

/* Without a trace, a name in quotes would read as a symbol. */
static bool needs_trace(const Spec *spec, const Expr *value) {
    g_autoptr(GPtrArray) parts = expr_parts(value);
    for (guint i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        if (part->op == EXPR_VAR && !lexer_is_bare_name(spelling_variable(spec->spelling, part->variable)))
            return true;
    }
    return false;
}

static const char *text_of_value(const Spec *spec, const Expr *value, Result *result) {
    if (value->op == EXPR_VAR)
        return result_text(result, "%s", spelling_variable(spec->spelling, value->variable));
    g_autoptr(GString) text = g_string_new(NULL);
    print_view(spec, &(Knowledge){.view = &value, .view_count = 1}, needs_trace(spec, value) ? "run" : NULL,
               text);
    return result_text(result, "(%s)", text->str);
}

KnowledgeText knowledge_text(const Spec *spec, const Knowledge *knowledge, Result *result) {
    const char **view = ARENA_NEW(result->arena, const char *, knowledge->view_count);
    for (size_t i = 0; i < knowledge->view_count; i++)
        view[i] = text_of_value(spec, knowledge->view[i], result);
    g_autoptr(GString) fact = g_string_new(NULL);
    print_fact(spec, knowledge->fact, fact);
    return (KnowledgeText){.view = view,
                           .view_count = knowledge->view_count,
                           .is_clockless = knowledge->is_clockless,
                           .fact = result_text(result, "%s", fact->str),
                           .look_back = knowledge->look_back};
}

const char *observation_text(const Knowledge *knowledge, const KnowledgeText *about, const Trace *trace,
                             Time step, Result *result) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < knowledge->view_count; i++) {
        g_string_append_printf(text, "%s%s = ", i ? ", " : "", about->view[i]);
        append_value(text, trace->machine->grid, knowledge->view[i]->sort,
                     machine_evaluate(trace->machine, knowledge->view[i], trace->steps[step]));
    }
    return result_text(result, "%s", text->str);
}

bool observations_differ(const Knowledge *knowledge, const Machine *machine, Step one, Step other) {
    for (size_t i = 0; i < knowledge->view_count; i++)
        if (machine_evaluate(machine, knowledge->view[i], one) !=
            machine_evaluate(machine, knowledge->view[i], other))
            return true;
    return false;
}

Time step_before_lag(const Knowledge *knowledge, const Trace *trace, Time step, int32_t lag) {
    if (!knowledge->is_clockless) return step - lag;
    for (; step > 0; step--)
        if (observations_differ(knowledge, trace->machine, trace->steps[step - 1], trace->steps[step]) &&
            lag-- == 0)
            break;
    return step;
}
