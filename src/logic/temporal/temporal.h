/* CTL and LTL formulas. */
#pragma once

#include "base/diagnostics.h"
#include "expr/vocabulary.h"

typedef enum TemporalLogic { LOGIC_CTL, LOGIC_LTL } TemporalLogic;

typedef struct TemporalSpec TemporalSpec;

/* Parses the text of `span`, with atoms in frame 0. NULL after an error. Without a vocabulary any name is
 * accepted. With `over_events`, as for LTL on a network, a name stands for `action = "name"`. */
TemporalSpec *temporal_parse(Span span, TemporalLogic logic, const Vocabulary *vocabulary, bool over_events,
                             Diagnostics *diagnostics);
void temporal_free(TemporalSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TemporalSpec, temporal_free)

/* The formula in a form that parses again. */
const char *temporal_text(const TemporalSpec *spec);
/* What `explain` prints: the grouping and, for CTL, the existential normal form. */
void temporal_explain(const TemporalSpec *spec, GString *out);
