#include "problem/word.h"

#include "expr/evaluate.h"
#include <string.h>

typedef struct Letter {
    const TraceWord *word;
    size_t step;
} Letter;

static Value read_letter(const void *context, VariableId variable, Frame frame) {
    const Letter *letter = context;
    const TraceWord *word = letter->word;
    const Trace *trace = word->traces[frame];
    const size_t at =
        word->positions ? word->positions[letter->step * word->frame_count + frame] : letter->step;
    return machine_value(trace->machine, variable, trace->steps[at]);
}

Value trace_word_value(const TraceWord *word, const Expr *expr, size_t step) {
    return expr_evaluate(expr, read_letter, &(Letter){word, step});
}

static bool word_holds(const void *word, const Expr *state, size_t step) {
    return trace_word_value(word, state, step);
}

static void retime(TraceWord *word, const Result *timed) {
    const size_t count = word->frame_count;
    word->positions = g_new0(size_t, word->word.length * count);
    for (size_t at = count; at < word->word.length * count; at++)
        word->positions[at] =
            word->positions[at - count] + (at / count > timed->advance_steps || timed->advances[at - count]);
}

TraceWord *trace_word_of(const Trace *const *traces, size_t count, const Result *timed) {
    TraceWord *word = g_new(TraceWord, 1);
    *word = (TraceWord){{SIZE_MAX, word_holds, word}, g_memdup2(traces, count * sizeof *traces), NULL, count};
    for (size_t frame = 0; frame < count; frame++)
        word->word.length = MIN(word->word.length, traces[frame]->length);
    if (timed && timed->advances) retime(word, timed);
    return word;
}

TraceWord *trace_word_new(const Problem *problem, const Result *result, Role first, Role second) {
    const size_t count = problem->spec->binder_count;
    g_autofree const Trace **traces = g_new0(const Trace *, count);
    for (size_t i = 0; i < result->traces->len; i++) {
        const Trace *trace = result_trace(result, i);
        if (trace->role == second || (trace->role == first && !traces[trace->frame]))
            traces[trace->frame] = trace;
    }
    for (size_t frame = 0; frame < count; frame++)
        if (!traces[frame]) return NULL;
    return trace_word_of(traces, count, result);
}

void trace_word_free(TraceWord *word) {
    if (!word) return;
    g_free(word->traces);
    g_free(word->positions);
    g_free(word);
}

bool trace_word_can_sample(const Problem *problem, const Result *result) {
    const Spec *spec = problem->spec;
    const Quantifier leading = spec->binders[0].quantifier;
    for (size_t frame = problem_leading_count(problem); frame < spec->binder_count; frame++)
        if (spec->binders[frame].quantifier == leading) return false;
    return !spec->timing.present || spec->timing.quantifier != leading || result->advances;
}

static State start_like(const Machine *machine, const Trace *lead) {
    const Value pos = machine_pos(lead->machine, lead->steps[0].state);
    for (size_t i = 0; i < machine->initial_count; i++)
        if (machine_pos(machine, machine->initial[i]) == pos) return machine->initial[i];
    return machine->initial[0];
}

static Trace run_like(const Machine *machine, const Trace *lead, bool continues, size_t length,
                      Arena *arena) {
    const Trace run = {.machine = machine, .length = length, .steps = ARENA_NEW(arena, Step, length)};
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    size_t at = continues ? lead->length : 0;
    memcpy(run.steps, lead->steps, at * sizeof(Step));
    for (; at < length; at++) {
        size_t choice =
            machine_moves(machine, at ? run.steps[at - 1].to : start_like(machine, lead), moves) - 1;
        while (choice && at < lead->length && moves[choice].action != lead->steps[at].action) choice--;
        run.steps[at] = moves[choice];
    }
    return run;
}

Time trace_word_sample(const Problem *problem, const Result *result, size_t length) {
    const size_t count = problem->spec->binder_count, leading = problem_leading_count(problem);
    g_autoptr(Arena) arena = arena_new();
    const Trace **traces = ARENA_NEW(arena, const Trace *, count);
    for (size_t i = 0; i < leading; i++) traces[result_trace(result, i)->frame] = result_trace(result, i);
    for (size_t frame = 0; frame < count; frame++) {
        if (frame < leading && traces[frame]->length >= length) continue;
        const Trace run = run_like(problem->machines[frame], traces[frame < leading ? frame : 0],
                                   frame < leading, length, arena);
        traces[frame] = arena_copy(arena, &run, sizeof run);
    }
    g_autoptr(TraceWord) word = trace_word_of(traces, count, result);
    return formula_done(problem->spec->body, &word->word, 0);
}
