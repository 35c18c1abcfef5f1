/* What the objectives have counted along the way to a visit. A tally is a row of numbers:
 *
 * - the value of each objective, if the plan were to end here;
 * - for each `settled(s)`, the steps since `s` was last false, which it will count if `s` is false again;
 * - for each `finish(f)`, what is left of `f`. */
#pragma once

#include "engine/search/belief.h"
#include "problem/score.h"

typedef struct CountedTerm {
    size_t objective;
    const ObjectiveTerm *term;
    size_t slot;       /* in a tally, for `settled` and `finish` */
    Residual residual; /* `f`; or for `settled`, a window round `s` */
} CountedTerm;

typedef struct Tallies {
    Residuals *store;
    Ranking ranking;
    size_t objective_count; /* 0 without a ranking: plans then differ in their deadline alone */
    VECTOR(CountedTerm) terms;
    size_t width;      /* of a tally */
    FrameSet frames;   /* the traces that the objectives read */
    GPtrArray *reads;  /* their expressions */
    GArray *knowledge; /* a Residual for each `knows` in those */
    Interner shapes;
} Tallies;

/* It lives as long as the arena. */
Tallies *tallies_new(Arena *arena, Residuals *store, const Problem *problem, Ranking ranking);
/* A residual of no meaning, with the atoms of the body and each `knows` of the objectives. */
Residual tallies_with_knowledge(const Tallies *tallies, Residual body);
/* Whether they read the variable of that trace. */
bool tallies_read(const Tallies *tallies, const Machine *machine, Frame frame, VariableId variable);

void tally_start(const Tallies *tallies, Cost *tally);
/* Counts the joint move. At the step at which the plan `ends`, only `settled` counts. */
void tally_step(const Tallies *tallies, Cost *tally, JointMove *move, bool ends);
/* Only tallies of one shape are compared. */
uint32_t tally_shape(Tallies *tallies, const Cost *tally);

typedef enum TallyOrder { TALLY_BETTER, TALLY_NO_WORSE, TALLY_MAY_BE_WORSE } TallyOrder;
/* How the first ranks against the second, after any same steps. */
TallyOrder tally_compare(const Tallies *tallies, const Cost *a, const Cost *b);

/* Adds to `costs` what `settled` and `finish` will count at least, if the traces are in the `to` of their
 * steps and the plan has that many `steps` to go. */
void tally_add_bounds(const Tallies *tallies, const Cost *tally, Heuristic *heuristic, const Step *positions,
                      Time steps, Cost *costs);
