/* Runs of a finite model side by side, as the evaluator reads them. */
#pragma once

#include "check/evaluate.h"
#include "problem/result.h"

typedef struct TraceWord {
    Word word;
    const Trace **traces; /* by frame */
    size_t *positions;    /* under a timing: [step * frame_count + frame] */
    size_t frame_count;
} TraceWord;

/* From a trace for each binder, which it borrows. It is as long as the shortest. It follows the timing of
 * `timed`, if that is a result with one; after the timing's end all the traces advance. */
TraceWord *trace_word_of(const Trace *const *traces, size_t count, const Result *timed);
/* The same from the traces of a result that have one of two roles; `second` wins a frame that has both.
 * NULL if a frame has no trace. */
TraceWord *trace_word_new(const Problem *problem, const Result *result, Role first, Role second);
Value trace_word_value(const TraceWord *word, const Expr *expr, size_t step);
void trace_word_free(TraceWord *word);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceWord, trace_word_free)
