/* Runs of a finite model side by side, as the evaluator reads them. */
#pragma once

#include "check/evaluate.h"
#include "problem/result.h"

typedef struct WordKnowledge WordKnowledge;

typedef struct TraceWord {
    Word word;
    const Trace **traces; /* by frame */
    size_t *positions;    /* under a timing: [step * frame_count + frame] */
    size_t frame_count;
    WordKnowledge *knowledge; /* NULL for a formula without `knows` */
} TraceWord;

typedef enum Pacing { IN_STEP, AS_TIMED } Pacing;

/* From a trace for each of the first `count` binders, which it borrows. It is as long as the shortest.
 * AS_TIMED, it follows the result's timing if there is one; after the timing's end all the traces advance. */
TraceWord *trace_word_of(const Problem *problem, const Result *result, const Trace *const *traces,
                         size_t count, Pacing pacing);
/* The same from the traces of a result that have one of two roles; `second` wins a frame that has both.
 * NULL if a frame has no trace. */
TraceWord *trace_word_new(const Problem *problem, const Result *result, Role first, Role second);
Value trace_word_value(const TraceWord *word, const Expr *expr, size_t step);
/* Whether some `knows` was too much work. What has been read of the word then means nothing. */
bool trace_word_is_void(const TraceWord *word);
void trace_word_free(TraceWord *word);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceWord, trace_word_free)
