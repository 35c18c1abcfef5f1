/* The sections of `explain`. Each appends whole lines, indented by two spaces or more. */
#pragma once

#include "logic/hyper/spec.h"

/* The formula in plain English, as an outline that follows its grouping. */
void explain_in_words(const Spec *spec, GString *out);
/* What each different `knows` means; nothing if there is none. */
void explain_observers(const Spec *spec, GString *out);
/* Spellings that rarely mean what their author meant; nothing if there is none. */
void explain_traps(const Spec *spec, GString *out);
