/* The formula as it was read: its grouping, its bound, its words, its objectives, its observers, its
 * timetable and its traps.
 */
#include "analysis/analysis.h"
#include "analysis/explain/sections.h"
#include "logic/hyper/phases.h"
#include "logic/hyper/print.h"
#include "logic/hyper/spelling.h"

enum { MOST_PHASES = 40, MOST_TERMS = 8, COLUMN = 14 };

static void put_range(GString *out, Time first, Time last) {
    g_autofree char *text =
        first == last ? g_strdup_printf("%d", first) : g_strdup_printf("%d-%d", first, last);
    g_string_append_printf(out, "%-*s ", COLUMN, text);
}

static void explain_phases(const Spec *spec, GString *out) {
    g_autoptr(GArray) phases = spec->body ? formula_phases(spec->body, NULL, NULL) : NULL;
    if (!phases || !phases->len) return;
    g_string_append_printf(out, "  %-*s %-*s %-*s %-*s phase\n", COLUMN, "starts", COLUMN, "window opens",
                           COLUMN, "window closes", COLUMN, "done");
    Time first = 0, last = 0; /* the steps at which the phase may start */
    for (guint i = 0; i < MIN(phases->len, MOST_PHASES); i++) {
        const PhasePlace *place = &g_array_index(phases, PhasePlace, i);
        const Formula *phase = place->formula, *window = phase_window(phase);
        if (!place->follows) first = last = 0;
        put_range(g_string_append(out, "  "), first, last);
        if (window) {
            put_range(out, first + window->low, last + window->low);
            put_range(out, first + window->high, last + window->high);
        } else {
            g_string_append_printf(out, "%*s", 2 * (COLUMN + 1), "");
        }
        put_range(out, first + phase->soonest, last + phase->bound);
        print_formula(spec, phase, out);
        g_string_append_c(out, '\n');
        first += phase->soonest + 1;
        last += phase->bound + 1;
    }
    if (phases->len > MOST_PHASES) g_string_append_printf(out, "  and %u more\n", phases->len - MOST_PHASES);
}

static void explain_term(const Spec *spec, const ObjectiveTerm *term, GString *out) {
    if (term->kind == TERM_DONE) {
        g_string_append(out, "the step at which the plan is done");
    } else if (term->kind == TERM_FINISH) {
        print_formula(spec, term->formula, g_string_append(out, "the step at which "));
        g_string_append(out, " is done, or the plan if that is sooner");
    } else if (term->kind == TERM_SETTLED) {
        print_state(spec, term->expr, g_string_append(out, "the first step from which "));
        g_string_append(out, " stays true to the plan's end");
    } else {
        const bool counts =
            term->expr->sort.kind == SORT_BOOL && (term->expr->op != EXPR_VAR || !spec->spelling->guessed);
        print_state(spec, term->expr,
                    g_string_append(out, counts ? "the number of steps, before the last, with "
                                                : "the sum, over the steps before the last, of "));
    }
}

static void explain_objectives(const Spec *spec, GString *out) {
    for (size_t i = 0; i < spec->objective_count; i++) {
        const Objective *objective = &spec->objectives[i];
        g_string_append_printf(out, "  %zu. ", i + 1);
        for (size_t k = 0; k < MIN(objective->term_count, MOST_TERMS); k++) {
            explain_term(spec, &objective->terms[k], g_string_append(out, k ? "     plus " : ""));
            g_string_append_c(out, '\n');
        }
        if (objective->term_count > MOST_TERMS)
            g_string_append_printf(out, "     plus %zu more\n", objective->term_count - MOST_TERMS);
    }
    if (spec->objective_count)
        g_string_append(out, "  Of plans that tie, synth takes the earliest. verify ignores objectives.\n");
}

/* An empty one gets no title. */
static void put_section(const Spec *spec, const char *title, void write(const Spec *, GString *),
                        GString *out) {
    g_autoptr(GString) lines = g_string_new(NULL);
    write(spec, lines);
    if (lines->len) g_string_append_printf(out, "\n%s\n%s", title, lines->str);
}

void analysis_explain(const Spec *spec, GString *out) {
    if (spec->hypersym_pattern)
        g_string_append_printf(out, "Read as HyperSYM's objective \"%s\" (--literal reads it as written).\n",
                               spec->hypersym_pattern);
    g_string_append_printf(out, "Formula: %s\n", spec->text);
    if (spec->written) spec = spec->written;
    if (spec->body)
        g_string_append_printf(out, "Time bound: %d\n", spec->body->bound);
    else
        g_string_append(out, "Time bound: none\n");
    explain_in_words(spec, g_string_append(out, "\nIn words\n"));
    put_section(spec, "What is minimised, in this order", explain_objectives, out);
    put_section(spec, "What the observers know", explain_observers, out);
    put_section(spec, "Phases, on the mission's clock", explain_phases, out);
    put_section(spec, "Is this what you meant?", explain_traps, out);
}
