#include "report/text/columns.h"
#include "report/text/parts.h"
#include "report/values.h"

enum { MOST_LISTED = 8, LONGEST_EVIDENCE = 1200, LONGEST_PHASE = 200 };

static void write_places(GString *out, const Model *model, const Value *places, size_t count) {
    for (size_t i = 0; i < MIN(count, MOST_LISTED); i++)
        text_place(g_string_append(out, i ? ", " : ""), model, places[i]);
    if (count > MOST_LISTED) g_string_append_printf(out, " and %zu more", count - MOST_LISTED);
    g_string_append(out, ".\n");
}

static void write_leak(GString *out, const Model *model, const Leak *leak) {
    g_string_append_printf(out, "The last alibi dies at step %d", leak->step);
    if (leak->observed) g_string_append_printf(out, ", where the observer sees %s", leak->observed);
    g_string_append(out, ".\n");
    if (!leak->possible_count) return;
    g_string_append(out, "One step earlier it still held possible: ");
    write_places(out, model, leak->possible, leak->possible_count);
}

static void write_counts(GString *out, const uint32_t *counts, size_t length) {
    uint32_t least = counts[0], most = counts[0];
    for (size_t step = 1; step < length; step++) {
        least = MIN(least, counts[step]);
        most = MAX(most, counts[step]);
    }
    g_string_append(out, "holds ");
    if (least < most) g_string_append_printf(out, "%u to ", least);
    g_string_append_printf(out, "%u state%s possible.\n", most, most == 1 ? "" : "s");
}

static void write_belief(GString *out, const Result *result, const BeliefHistory *belief) {
    const Trace *trace = result_trace(result, belief->trace);
    const bool learns = belief->learns != ABSENT;
    g_autoptr(GString) knows = g_string_new(NULL);
    append_knowledge(knows, &belief->about);
    g_string_append_printf(out, "%s %s", belief_leaks(belief) ? "Leak on" : "On", trace->name);
    if (trace->role == ROLE_EXAMPLE || trace->role == ROLE_REFUTATION)
        g_string_append_printf(out, " (%s)", role_name(trace->role));
    append_clipped(g_string_append(out, ": "), knows->str, LONGEST_PHASE);
    if (!learns) {
        write_counts(g_string_append(out, " is never true. The observer "), belief->possible, trace->length);
        return;
    }
    g_string_append_printf(out, " is first true at step %d", belief->learns);
    if (belief->revealed != ABSENT) g_string_append_printf(out, ", and reveals step %d", belief->revealed);
    g_string_append_printf(out, ". There the observer sees %s, and ", belief->observed);
    write_counts(out, belief->possible + belief->learns, 1);
}

/* Leaks go first. */
static void write_beliefs(GString *out, const Result *result) {
    const size_t count = result->beliefs->len;
    size_t written = 0;
    for (int leaks = 1; leaks >= 0; leaks--)
        for (size_t i = 0; i < count; i++)
            if (belief_leaks(result_belief(result, i)) == leaks && written++ < MOST_LISTED)
                write_belief(out, result, result_belief(result, i));
    if (count > MOST_LISTED)
        g_string_append_printf(out, "… %zu more beliefs; --json has them all\n", count - MOST_LISTED);
}

static void write_shortfall(GString *out, const Shortfall *shortfall, bool vacuous) {
    g_string_append(out, vacuous ? "With the premise true, the" : "The");
    append_clipped(g_string_append(out, " first phase that cannot be met is "), shortfall->phase,
                   LONGEST_PHASE);
    if (shortfall->earliest != ABSENT)
        g_string_append_printf(out, "; it could be done at step %d at the earliest", shortfall->earliest);
    g_string_append(out, ".\n");
}

static void write_difference(GString *out, const Difference *difference) {
    const Time *steps = difference->steps;
    g_string_append_printf(
        out, "The formula compares %s only part of the time: %s and %s differ in it at step%s ",
        difference->value, difference->first, difference->second, difference->step_count > 1 ? "s" : "");
    size_t first = 0;
    for (size_t listed = 0, next; first < difference->step_count && listed < MOST_LISTED;
         first = next, listed++) {
        for (next = first + 1; next < difference->step_count && steps[next] == steps[next - 1] + 1;) next++;
        g_string_append_printf(out, "%s%d", first ? ", " : "", steps[first]);
        if (next > first + 1) g_string_append_printf(out, "-%d", steps[next - 1]);
    }
    g_string_append(out, first < difference->step_count ? " and later.\n" : ".\n");
}

static void write_timing(GString *out, const Result *result) {
    size_t pauses = 0;
    g_string_append(out, "Timing:");
    for (size_t at = 0; at < result->advance_steps * result->trace_name_count; at++)
        if (!result->advances[at] && pauses++ < MOST_LISTED)
            g_string_append_printf(out, "%s %s pauses after step %zu", pauses > 1 ? "," : "",
                                   result->trace_names[at % result->trace_name_count],
                                   at / result->trace_name_count);
    g_string_append(out, !pauses                ? " the traces move in step.\n"
                         : pauses > MOST_LISTED ? ", and so on.\n"
                                                : ".\n");
}

static const char *describe_check(const Result *result) {
    if (result->checked == CHECKED_NOTHING) return "nothing";
    if (result->checked == CHECKED_RUNS) return "the runs shown, but not the verdict";
    if (result->cost_count && !result->optimal_checked)
        return result->has_cost_bounds ? "the plan and its costs"
                                       : "the plan and its costs, but not that no plan is better";
    return result->earliest && !result->earliest_checked ? "the answer, but not that no deadline is earlier"
                                                         : "the whole answer";
}

void text_reasons(const Model *model, const Result *result, GString *out) {
    if (result->verdict != VERDICT_UNKNOWN)
        g_string_append_printf(out, "Checked apart from the engine: %s.\n", describe_check(result));
    if (result->vacuous && result->trace_name_count)
        g_string_append(out, "It holds only vacuously: the premise of its implication is never true.\n");
    for (size_t i = 0; i < result->notes->len; i++)
        g_string_append_printf(out, "%s\n", (const char *)result->notes->pdata[i]);
    if (result->leak) write_leak(out, model, result->leak);
    write_beliefs(out, result);
    if (result->shortfall) write_shortfall(out, result->shortfall, result->vacuous);
    if (result->relaxation != ABSENT)
        g_string_append_printf(out, "It would hold if every window ended %d step%s later.\n",
                               result->relaxation, result->relaxation == 1 ? "" : "s");
    for (size_t i = 0; i < MIN(result->differences->len, MOST_LISTED); i++)
        write_difference(out, &g_array_index(result->differences, Difference, i));
    if (result->advances) write_timing(out, result);
    if (result->satisfying && !result->satisfying_count)
        g_string_append(out, "No reachable state satisfies it.\n");
    if (result->satisfying_count) {
        g_string_append(out, "Reachable states that satisfy it: ");
        write_places(out, model, result->satisfying, result->satisfying_count);
    }
    for (size_t i = 0; i < result->evidence->len; i++) {
        const Evidence *evidence = &g_array_index(result->evidence, Evidence, i);
        g_string_append_printf(out, "%c%s: ", g_ascii_toupper(evidence->name[0]), evidence->name + 1);
        append_clipped(out, evidence->text, LONGEST_EVIDENCE);
        if (out->str[out->len - 1] != '\n') g_string_append_c(out, '\n');
    }
}
