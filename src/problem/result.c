#include "problem/result.h"

#include <string.h>

Result *result_new(void) {
    Result *result = g_new(Result, 1);
    *result = (Result){
        .arena = arena_new(),
        .done = ABSENT,
        .lower_bound = ABSENT,
        .bound = ABSENT,
        .relaxation = ABSENT,
        .traces = g_ptr_array_new(),
        .notes = g_ptr_array_new_with_free_func(g_free),
        .evidence = g_array_new(false, false, sizeof(Evidence)),
        .statistics = g_array_new(false, false, sizeof(Statistic)),
        .phases = g_array_new(false, false, sizeof(Phase)),
        .differences = g_array_new(false, false, sizeof(Difference)),
        .beliefs = g_array_new(false, false, sizeof(BeliefHistory)),
    };
    result->known_prefixes = arena_pointers(result->arena);
    return result;
}

void result_free(Result *result) {
    if (!result) return;
    g_ptr_array_unref(result->traces);
    g_ptr_array_unref(result->notes);
    g_array_unref(result->evidence);
    g_array_unref(result->statistics);
    g_array_unref(result->phases);
    g_array_unref(result->differences);
    g_array_unref(result->beliefs);
    arena_free(result->arena);
    g_free(result);
}

const char *result_text(Result *result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(result->arena, format, arguments);
    va_end(arguments);
    return text;
}

Trace *result_add_trace(Result *result, const Problem *problem, Frame frame, Role role, size_t length) {
    const Binder binder =
        problem->spec ? problem->spec->binders[frame] : (Binder){.name = "run", .range = WHOLE_MODEL};
    Trace *trace = ARENA_NEW(result->arena, Trace, 1);
    *trace = (Trace){.name = result_text(result, "%s", binder.name),
                     .role = role,
                     .frame = frame,
                     .range = binder.range,
                     .length = length,
                     .loop = ABSENT};
    if (problem->machines) {
        trace->machine = problem->machines[frame];
        trace->steps = ARENA_NEW(result->arena, Step, length);
    }
    g_ptr_array_add(result->traces, trace);
    return trace;
}

Table *result_add_table(Result *result, Trace *trace, size_t column_count) {
    trace->table = ARENA_NEW(result->arena, Table, 1);
    *trace->table = (Table){.column_count = column_count,
                            .names = ARENA_NEW(result->arena, const char *, column_count),
                            .sorts = ARENA_NEW(result->arena, SortKind, column_count),
                            .cells = ARENA_NEW(result->arena, const char *, column_count * trace->length)};
    return trace->table;
}

static const char **copy_texts(Arena *arena, const char *const *texts, size_t count) {
    const char **copies = texts ? ARENA_NEW(arena, const char *, count) : NULL;
    for (size_t i = 0; texts && i < count; i++)
        copies[i] = texts[i] ? arena_text(arena, texts[i], strlen(texts[i])) : NULL;
    return copies;
}

static Table *copy_table(Arena *arena, const Table *table, size_t rows) {
    const size_t columns = table->column_count;
    const Table copy = {columns, copy_texts(arena, table->names, columns),
                        arena_copy(arena, table->sorts, columns * sizeof *table->sorts),
                        copy_texts(arena, table->cells, rows * columns),
                        copy_texts(arena, table->events, rows)};
    return arena_copy(arena, &copy, sizeof copy);
}

Trace *result_copy_trace(Result *result, const Trace *trace) {
    Trace *copy = arena_copy(result->arena, trace, sizeof *trace);
    copy->name = result_text(result, "%s", trace->name);
    if (trace->steps) copy->steps = arena_copy(result->arena, trace->steps, trace->length * sizeof(Step));
    if (trace->table) copy->table = copy_table(result->arena, trace->table, trace->length);
    g_ptr_array_add(result->traces, copy);
    return copy;
}

void result_copy_timing(Result *result, const Result *from, size_t binder_count) {
    const size_t size = from->advance_steps * binder_count * sizeof(bool);
    result->advances = from->advances ? arena_copy(result->arena, from->advances, size) : NULL;
    result->advance_steps = from->advance_steps;
}

Score result_score(const Result *result) {
    Score score = {0};
    memcpy(score.of, result->costs, result->cost_count * sizeof(Cost));
    score.of[result->cost_count] = result->done;
    return score;
}

void result_copy_answer(Result *result, const Result *from, size_t binder_count) {
    result->verdict = from->verdict;
    result->done = from->done;
    result->cost_count = from->cost_count;
    memcpy(result->costs, from->costs, sizeof result->costs);
    result->is_also_earliest = from->is_also_earliest;
    g_ptr_array_set_size(result->traces, 0);
    for (size_t i = 0; i < from->traces->len; i++) result_copy_trace(result, result_trace(from, i));
    result_copy_timing(result, from, binder_count);
}

void result_add_timing(Result *result, size_t steps, size_t binder_count) {
    result->advance_steps = steps;
    result->advances = ARENA_NEW(result->arena, bool, binder_count *steps);
}

void result_add_leak(Result *result, Time step, const Machine *machine, const GArray *states) {
    Leak *leak = result->leak = ARENA_NEW(result->arena, Leak, 1);
    *leak = (Leak){.step = step, .possible = ARENA_NEW(result->arena, Value, states->len)};
    /* Only where each state is a cell are their positions sure to differ. */
    const bool may_repeat = !machine->terrain || machine->terrain->mode_count > 1;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < states->len; i++) {
        const State state = g_array_index(states, State, i);
        if (i > 0 && state == g_array_index(states, State, i - 1)) continue;
        const Value pos = machine_pos(machine, state);
        if (!may_repeat || g_hash_table_add(seen, GSIZE_TO_POINTER(pos)))
            leak->possible[leak->possible_count++] = pos;
    }
}

void result_add_evidence(Result *result, const char *name, const char *text) {
    const Evidence evidence = {result_text(result, "%s", name), result_text(result, "%s", text)};
    g_array_append_val(result->evidence, evidence);
}

void result_add_note(Result *result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(result->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void result_add_statistic(Result *result, const char *name, double value) {
    const Statistic statistic = {result_text(result, "%s", name), value};
    g_array_append_val(result->statistics, statistic);
}

bool views_are_equal(const KnowledgeText *a, const KnowledgeText *b) {
    bool equal = a->is_clockless == b->is_clockless && a->view_count == b->view_count;
    for (size_t i = 0; equal && i < a->view_count; i++) equal = g_str_equal(a->view[i], b->view[i]);
    return equal;
}

bool result_shows(const Result *result, Role role) {
    for (size_t i = 0; i < result->traces->len; i++)
        if (result_trace(result, i)->role == role) return true;
    return false;
}

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {"unknown", "holds", "violated"};
    return names[verdict];
}

const char *role_name(Role role) {
    static const char *const names[] = {"witness", "counterexample", "example", "refutation", "induction"};
    return names[role];
}

const char *checked_name(Checked checked) {
    static const char *const names[] = {"nothing", "runs", "answer"};
    return names[checked];
}

void trace_move_to_base(Trace *trace, const Machine *ancestor) {
    for (size_t at = 0; at < trace->length; at++)
        trace->steps[at] = machine_step_in(trace->machine, trace->steps[at], ancestor);
    trace->machine = ancestor;
}
