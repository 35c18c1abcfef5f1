/* The tables of the command `opacity`, held against the checker's own reading of `knows`. */
#pragma once

#include "check/allowance.h"
#include "problem/opacity.h"

/* For the tables of one observer. What it works out on one run serves the next. */
typedef struct OpacityChecker OpacityChecker;

/* It lives as long as the arena. `secret` comes from spec_of_secret. */
OpacityChecker *opacity_checker_new(Arena *arena, const Spec *secret, const Machine *world,
                                    const NotionChoice *notions, Allowance *allowance);

/* Each of these sets `is_checked` on the rows that it confirms, and returns what is wrong, or NULL. */
const char *check_leaks(OpacityChecker *checker, OpacityTable *table);
/* Of a table about that run alone: the rows that are opaque, and the greatest K. */
const char *check_opaque_rows(OpacityChecker *checker, const Trace *run, OpacityTable *table);
