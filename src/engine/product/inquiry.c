/* The way from a problem to a result, around an engine's method. */
#include "engine/product/inquiry.h"

#include "engine/product/reduce.h"
#include <string.h>

enum { LARGEST_REDUCED = 1 << 20 };
/* What the work costs, roughly. */
enum {
    WORDS_IN_CACHE = 1 << 22,
    CACHE_SPEEDUP = 3,
    EDGES_PER_EFFORT = 4,
    WORDS_PER_EFFORT = 64,
    WORDS_PER_EDGE = 8
};

/* For LTL a visible action is a position even if the formula does not name it, and counts for its file's
 * fairness. So a component's own visible actions are not hidden, but shown as one. */
static uint32_t *own_view(const Inquiry *inquiry, const Lts *component, const uint32_t *owners,
                          const bool *kept) {
    uint32_t *view = g_new0(uint32_t, inquiry->action_count), other = LTS_TAU;
    for (uint32_t action = 0; action < inquiry->action_count; action++) {
        if (!component->alphabet[action]) continue;
        if (owners[action] > 1 || kept[action])
            view[action] = action;
        else if (inquiry->formula && network_action(inquiry->network, action)->visible)
            view[action] = other = other ? other : action;
    }
    return view;
}

void inquiry_reduce(Inquiry *inquiry, const bool *kept) {
    g_autofree uint32_t *owners = lts_count_owners(inquiry->components);
    for (guint c = 0; c < inquiry->components->len; c++) {
        Lts *component = inquiry->components->pdata[c];
        uint32_t *view = own_view(inquiry, component, owners, kept);
        Lts *reduced = reduce_system(component, view, LARGEST_REDUCED, inquiry->budget);
        if (reduced) {
            g_ptr_array_add(inquiry->owned, reduced);
        } else {
            g_free(view);
            view = reduce_view(component->alphabet, inquiry->action_count);
        }
        g_ptr_array_add(inquiry->views, view);
        g_ptr_array_add(inquiry->reduced, reduced ? reduced : component);
    }
}

Lts *inquiry_compose(const Inquiry *inquiry, const GPtrArray *parts) {
    const Effort most = inquiry->problem->most_effort, left = most - MIN(most, inquiry->result->effort);
    Lts *product = lts_product(parts, inquiry->budget);
    if (most) product->most_edges = left * WORDS_PER_EFFORT / (parts->len + WORDS_PER_EDGE);
    return product;
}

void inquiry_charge(Inquiry *inquiry, const Lts *product, size_t part_count) {
    const Effort words =
        (Effort)product->edges->len * (part_count + WORDS_PER_EDGE) + product->action_count * part_count / 8;
    inquiry->result->effort += words / WORDS_PER_EFFORT / (words < WORDS_IN_CACHE ? CACHE_SPEEDUP : 1) + 1;
    inquiry->is_spent |= product->is_cut || (inquiry->problem->most_effort &&
                                             inquiry->result->effort > inquiry->problem->most_effort);
}

void inquiry_lift(Inquiry *inquiry, Lts *lts, const uint32_t *view, bool record) {
    g_autoptr(Schedule) coarse = inquiry->counterexample;
    inquiry->counterexample = coarse ? schedule_lift(coarse, lts, view, record, inquiry->budget) : NULL;
}

/* Leaves a real run as the counterexample, with the states of every component. */
static Verdict ask(Inquiry *inquiry, InquiryMethod *method) {
    g_autoptr(GPtrArray) views = inquiry->views = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) reduced = inquiry->reduced = g_ptr_array_new();
    g_autoptr(GPtrArray) owned = inquiry->owned = g_ptr_array_new_with_free_func((GDestroyNotify)lts_free);
    const Verdict verdict = method(inquiry);
    for (guint c = 0; inquiry->counterexample && c < views->len; c++)
        inquiry_lift(inquiry, inquiry->components->pdata[c], views->pdata[c], true);
    if (budget_stopped(inquiry->budget) || (inquiry->is_spent && verdict == VERDICT_HOLDS))
        return VERDICT_UNKNOWN;
    if (verdict != VERDICT_VIOLATED || inquiry->counterexample) return verdict;
    inquiry->result->fault = "a component cannot follow the counterexample";
    return VERDICT_UNKNOWN;
}

/* Whether no fault that a component met alone can happen in the network. */
static bool rule_out_faults(const Inquiry *asked, InquiryMethod *method) {
    g_autofree bool *faults = g_new0(bool, asked->action_count);
    bool possible = false;
    for (guint c = 0; c < asked->components->len; c++)
        possible |= faults[network_component(asked->network, c)->fault] =
            network_may_fault(asked->components->pdata[c]);
    if (!possible) return true;
    Inquiry aside = *asked;
    aside.formula = NULL;
    aside.named = faults;
    aside.is_aside = true;
    aside.counterexample = NULL;
    const Verdict verdict = ask(&aside, method);
    g_autoptr(Schedule) run = aside.counterexample;
    if (verdict == VERDICT_VIOLATED) {
        network_note_fault(asked->network, asked->components, schedule_states(run, schedule_length(run)));
        asked->result->reason = "a run of the network ends in a fault";
    }
    return verdict == VERDICT_HOLDS;
}

static void add_counterexample(const Inquiry *inquiry) {
    Schedule *run = inquiry->counterexample;
    schedule_tighten(run);
    const GArray *columns = inquiry->network->columns;
    Result *result = inquiry->result;
    const bool loops = run->loop != LTS_NONE;
    Trace *trace =
        result_add_trace(result, inquiry->problem, 0, ROLE_COUNTEREXAMPLE, schedule_length(run) + !loops);
    Table *table = result_add_table(result, trace, columns->len);
    if (loops) trace->loop = (Time)run->loop;
    table->events = ARENA_NEW(result->arena, const char *, trace->length);
    for (uint32_t i = 0; i < schedule_length(run); i++)
        table->events[i] = symbol_name(network_action(inquiry->network, schedule_action(run, i))->name);
    g_autoptr(GString) cell = g_string_new(NULL);
    for (guint c = 0; c < columns->len; c++) {
        const NetColumn *column = &g_array_index(columns, NetColumn, c);
        table->names[c] = column->name;
        table->sorts[c] = column->process ? SORT_SYMBOL : SORT_INT;
        const char *text = "";
        for (uint32_t i = 0; i < trace->length; i++) {
            network_print_column(column, inquiry->components, schedule_states(run, i),
                                 g_string_truncate(cell, 0));
            if (strcmp(text, cell->str) != 0) text = arena_text(result->arena, cell->str, cell->len);
            table->cells[(size_t)i * columns->len + c] = text;
        }
    }
}

const char *inquiry_refuses(const Problem *problem) {
    if (problem->model->kind != MODEL_NETWORK) return "needs a network (.tck or .ta files)";
    return problem->question == QUESTION_LTL || problem->question == QUESTION_NEVER
               ? NULL
               : "decides only --never and --ltl";
}

void inquiry_answer(const Problem *problem, InquiryMethod *method, Result *result) {
    const Network *network = network_of(problem->model);
    g_autoptr(GPtrArray) components = network_unfold(network, problem->budget);
    g_autofree bool *named = g_new0(bool, network->actions->len);
    Inquiry inquiry = {problem,
                       network,
                       problem->budget,
                       result,
                       network->actions->len,
                       .named = named,
                       .components = components};
    if (problem->question == QUESTION_LTL)
        events_mark(network, inquiry.formula = temporal_root(problem->temporal), named);
    else
        for (guint a = 0; a < network->actions->len; a++)
            named[a] = network_fires(network_action(network, a), problem->event);
    const Verdict verdict = ask(&inquiry, method);
    if (verdict != VERDICT_UNKNOWN && rule_out_faults(&inquiry, method)) result->verdict = verdict;
    if (result->verdict == VERDICT_VIOLATED) add_counterexample(&inquiry);
    if (result->verdict == VERDICT_UNKNOWN) g_array_set_size(result->evidence, 0), result->diagram = NULL;
    schedule_free(inquiry.counterexample);
    double states = 0;
    for (guint c = 0; c < components->len; c++) {
        states += lts_state_count(components->pdata[c]);
        result->effort += ((const Lts *)components->pdata[c])->edges->len / EDGES_PER_EFFORT + 1;
    }
    result_add_statistic(result, "component_states", states);
}
