#include "check/word.h"

#include "check/knowledge/known_run.h"
#include "expr/evaluate.h"

struct WordKnowledge {
    Arena *arena;
    const Problem *problem;
    const Result *result;
    Allowance allowance;
    Interner runs; /* a trace and a knowledge variable -> KnownRun * */
    bool is_void;
};

static WordKnowledge *word_knowledge_new(const Problem *problem, const Result *result) {
    Arena *arena = arena_new();
    WordKnowledge *knowledge = ARENA_NEW(arena, WordKnowledge, 1);
    *knowledge = (WordKnowledge){.arena = arena,
                                 .problem = problem,
                                 .result = result,
                                 .allowance = allowance_for_knowledge(problem, result)};
    interner_init_in(arena, &knowledge->runs, sizeof(KnownRun *));
    return knowledge;
}

static bool is_known(WordKnowledge *knowledge, const Trace *trace, VariableId variable, size_t step) {
    if (knowledge->is_void) return false;
    const Problem *problem = knowledge->problem;
    KnownRun **run;
    if (!interner_recall(&knowledge->runs, WORDS(ADDRESS(trace), variable), &run)) {
        *run =
            known_run_new(knowledge->arena, problem_world(problem, trace->frame), trace,
                          &problem->spec->knowledge[knowledge_index(variable)], NULL, &knowledge->allowance);
        known_run_share(*run, knowledge->result);
    }
    const Truth truth = known_run_value(*run, step);
    knowledge->is_void = truth == TRUTH_UNKNOWN;
    return truth == TRUTH_TRUE;
}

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
    if (variable_is_knowledge(variable)) return is_known(word->knowledge, trace, variable, at);
    return machine_value(trace->machine, variable, trace->steps[at]);
}

Value trace_word_value(const TraceWord *word, const Expr *expr, size_t step) {
    return expr_evaluate(expr, read_letter, &(Letter){word, step});
}

bool trace_word_is_void(const TraceWord *word) { return word->knowledge && word->knowledge->is_void; }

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

TraceWord *trace_word_of(const Problem *problem, const Result *result, const Trace *const *traces,
                         size_t count, Pacing pacing) {
    TraceWord *word = g_new(TraceWord, 1);
    *word = (TraceWord){.word = {SIZE_MAX, word_holds, word},
                        .traces = g_memdup2(traces, count * sizeof *traces),
                        .frame_count = count};
    if (problem->spec->knowledge_count) word->knowledge = word_knowledge_new(problem, result);
    for (size_t frame = 0; frame < count; frame++)
        word->word.length = MIN(word->word.length, traces[frame]->length);
    if (pacing == AS_TIMED && result->advances) retime(word, result);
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
    return trace_word_of(problem, result, traces, count, AS_TIMED);
}

void trace_word_free(TraceWord *word) {
    if (!word) return;
    if (word->knowledge) arena_free(word->knowledge->arena);
    g_free(word->traces);
    g_free(word->positions);
    g_free(word);
}
