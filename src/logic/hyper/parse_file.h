/* The grammar of a whole file: its lets, its prefix in either notation, and its body. */
#pragma once

#include "base/diagnostics.h"
#include "logic/hyper/syntax.h"

/* NULL after an error. Each -D has taken the place of its constant. The result lives in `arena`. */
const SyntaxFile *syntax_parse(const Source *source, const SpecOptions *options, Arena *arena,
                               Diagnostics *diagnostics);
/* The same for a formula that stands alone, with no lets and no prefix. */
const Syntax *syntax_parse_formula(const Source *source, Arena *arena, Diagnostics *diagnostics);
