#include "check/word.h"

#include "expr/evaluate.h"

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
