/* From the text of a HyperTWTL formula to a Spec. */
#pragma once

#include "base/diagnostics.h"
#include "logic/hyper/syntax.h"

/* NULL after an error. Without a vocabulary, as for `explain`, any name is accepted. Borrows `source` and
 * `vocabulary` for as long as the result lives. */
Spec *spec_parse(const Source *source, const Vocabulary *vocabulary, const SpecOptions *options,
                 Diagnostics *diagnostics);
/* The same from syntax, which the result does not keep. */
Spec *spec_resolve(const SyntaxFile *file, const Vocabulary *vocabulary, const SpecOptions *options,
                   Diagnostics *diagnostics);
void spec_free(Spec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spec, spec_free)
