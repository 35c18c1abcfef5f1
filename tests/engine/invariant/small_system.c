#include "engine/invariant/small_system.h"

#include "expr/exact.h"

#define PICK(random, options) ((options)[g_rand_int_range(random, 0, G_N_ELEMENTS(options))])

/* The variable z is of one of these sorts, and has three values. */
typedef struct Flavour {
    SortKind kind;
    const char *sort, *terms[3], *cells[3], *turn;
} Flavour;

static const Flavour flavours[] = {
    {SORT_SYMBOL,
     "Colour",
     {"red", "amber", "green"},
     {"red", "amber", "green"},
     "(ite (= z red) amber green)"},
    {SORT_REAL, "Real", {"0", "0.5", "1"}, {"0", "1/2", "1"}, "(+ z 0.5)"},
    {SORT_BITS,
     "(_ BitVec 2)",
     {"#b00", "#b01", "#b11"},
     {"#b00", "#b01", "#b11"},
     "(bvadd (bvshl z #b01) #b01)"},
};

typedef struct Writer {
    GRand *random;
    GString *out;
    const Flavour *flavour;
    bool differences;
} Writer;

/* $s is a state formula, $g a guard, $n a next value of n, $k a number, $z a value of z, and $t its next. */
static void expand(const Writer *writer, const char *pattern) {
    static const char *const states[] = {"(< n $k)", "(> n $k)",   "(/= n $k)", "(= n $k)",
                                         "flag",     "(not flag)", "(= z $z)",  "(/= z $z)"};
    static const char *const guards[] = {"$s", "$s", "go", "(and go $s)", "(or $s $s)", "(xor go $s)"};
    static const char *const counts[] = {"(+ n 1)", "(+ n 1)", "(ite (< n 3) (+ n 1) $k)", "n",
                                         "$k",      "(- n 1)", "(ite $g (+ n 1) n)",       "(- 3 n)",
                                         "(* 2 n)"};
    GRand *random = writer->random;
    for (; *pattern; pattern++) {
        switch (*pattern == '$' ? *++pattern : 0) {
        case 's': expand(writer, PICK(random, states)); break;
        case 'g': expand(writer, PICK(random, guards)); break;
        case 'n':
            expand(writer,
                   counts[g_rand_int_range(random, 0, G_N_ELEMENTS(counts) - 2 * writer->differences)]);
            break;
        case 'k': g_string_append_printf(writer->out, "%d", g_rand_int_range(random, 0, 4)); break;
        case 'z': g_string_append(writer->out, PICK(random, writer->flavour->terms)); break;
        case 't': g_string_append(writer->out, writer->flavour->turn); break;
        default: g_string_append_c(writer->out, *pattern);
        }
    }
}

char *small_system_text(GRand *random, bool differences) {
    static const char *const starts[] = {"(and (= n 0) $s (= z $z))", "(and (= n 0) flag (= z $z))",
                                         "(and (< n 2) $s)"};
    static const char *const of_n[] = {"(= n' (ite $g $n $n))", "(= n' $n)", "(or (= n' $n) (= n' $n))",
                                       "(and (<= n n') (<= n' (+ n 1)))"};
    static const char *const of_flag[] = {"(= flag' $g)", "(= flag' (xor flag $g))", "(=> $g (= flag' flag))",
                                          "true"};
    static const char *const of_z[] = {"(= z' (ite $g $t z))", "(= z' (ite $g $t $z))",
                                       "(or (= z' z) (and $g (= z' $z)))", "(= z' z)", "(or (/= z' z) $g)"};
    static const char *const goals[] = {"(or $s $s)", "(or $s $s $s)", "(or (< n 3) $s)",
                                        "(and (or $s $s $s) (or $s $s $s))"};
    const Flavour *flavour = &flavours[g_rand_int_range(random, 0, G_N_ELEMENTS(flavours) - differences)];
    const Writer writer = {random, g_string_new("(define-enumeration Colour (red amber green))\n"), flavour,
                           differences};
    g_string_append_printf(
        writer.out,
        "(define-state-type S ((n Int) (flag Bool) (z %s)) ((go Bool)))\n(define-transition-system T S\n  ",
        flavour->sort);
    expand(&writer, PICK(random, starts));
    expand(&writer, "\n  (and ");
    expand(&writer, PICK(random, of_n));
    expand(&writer, "\n       ");
    expand(&writer, PICK(random, of_flag));
    expand(&writer, "\n       ");
    expand(&writer, PICK(random, of_z));
    g_string_append_printf(writer.out,
                           "))\n(assume T (and (<= 0 n) (<= n 3) (or (= z %s) (= z %s) (= z %s))))\n",
                           flavour->terms[0], flavour->terms[1], flavour->terms[2]);
    for (int i = 0; i < SMALL_QUERIES; i++) {
        expand(&writer, "(query T ");
        expand(&writer, PICK(random, goals));
        expand(&writer, ")\n");
    }
    return g_string_free(writer.out, false);
}

typedef struct Valuation {
    const Flavour *flavour;
    const int *states, *inputs;
} Valuation;

static const char *read_cell(const void *context, VariableId variable, Frame frame) {
    static const char *const numbers[] = {"0", "1", "2", "3"}, *const truths[] = {"false", "true"};
    const Valuation *valuation = context;
    const int state = valuation->states[frame];
    return (const char *[]){numbers[state % 4], truths[state / 4 % 2], valuation->flavour->cells[state / 8],
                            truths[valuation->inputs[frame]]}[variable];
}

bool small_system_holds(const SmallSystem *small, const Expr *condition, const int *states,
                        const int *inputs) {
    const Flavour *flavour = flavours;
    while (flavour->kind != system_variable(small->system, 2)->sort.kind) flavour++;
    return exact_truth(condition, read_cell, &(Valuation){flavour, states, inputs}) == TRUTH_TRUE;
}

SmallSystem small_system_expand(const System *system) {
    SmallSystem small = {.system = system};
    for (int state = 0; state < SMALL_STATES; state++) {
        small.initial |= (uint32_t)small_system_holds(&small, system->initial, &state, &(int){0}) << state;
        for (int input = 0; input < SMALL_INPUTS; input++)
            for (int next = 0; next < SMALL_STATES; next++)
                small.successors[state][input] |=
                    (uint32_t)small_system_holds(&small, system->step, (int[]){state, next},
                                                 (int[]){input, 0})
                    << next;
    }
    return small;
}

int small_system_first_failure(const SmallSystem *small, const Expr *goal) {
    uint32_t reached = small->initial;
    for (int step = 0; step < SMALL_STATES; step++) {
        const uint32_t before = reached;
        for (int state = 0; state < SMALL_STATES; state++) {
            if (!(before >> state & 1)) continue;
            if (!small_system_holds(small, goal, &state, &(int){0})) return step;
            reached |= small->successors[state][0] | small->successors[state][1];
        }
    }
    return -1;
}
