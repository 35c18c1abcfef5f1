/* The traces of a result on a finite model, side by side, as the evaluator reads them. */
#pragma once

#include "logic/hyper/evaluate.h"
#include "problem/result.h"

typedef struct TraceWord {
    Word word;
    const Trace **traces; /* by frame */
    size_t *positions;    /* under a timing: [step * frame_count + frame] */
    size_t frame_count;
} TraceWord;

/* From the traces that have one of the two roles; `second` wins a frame that has both. It is as long as the
 * shortest, and follows the result's timing if it has one. NULL if a frame has no trace. Borrows them. */
TraceWord *trace_word_new(const Problem *problem, const Result *result, Role first, Role second);
Value trace_word_value(const TraceWord *word, const Expr *expr, size_t step);
void trace_word_free(TraceWord *word);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceWord, trace_word_free)
