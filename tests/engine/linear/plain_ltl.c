/* A node of the product is a state with a guess at the truth of each temporal subformula there. The formula
 * fails if a path of consistent guesses begins with it false and keeps every promise. */
#include "engine/linear/plain_ltl.h"

#include <string.h>

enum { MOST_TEMPORAL = 4, FIRST_PROMISE = 8 };

static bool is_temporal(char op) { return strchr("XFGURWM", op) != NULL; }

static int add_random(PlainFormula *f, GRand *random, int atom_count, int size) {
    const char *ops = size == 1 ? "ppppppppppp1" : size == 2 ? "!XFG" : "!XFFGG&|>=UURWM";
    const char op = ops[g_rand_int_range(random, 0, (int)strlen(ops))];
    int a = g_rand_int_range(random, 0, atom_count), b = 0;
    if (strchr("!XFG", op)) {
        a = add_random(f, random, atom_count, size - 1);
    } else if (size > 1) {
        const int left = g_rand_int_range(random, 1, size - 1);
        a = add_random(f, random, atom_count, left);
        b = add_random(f, random, atom_count, size - 1 - left);
    }
    f->nodes[f->count].op = op;
    f->nodes[f->count].a = a;
    f->nodes[f->count].b = b;
    return f->count++;
}

static int temporal_count(const PlainFormula *f) {
    int count = 0;
    for (int n = 0; n < f->count; n++) count += is_temporal(f->nodes[n].op);
    return count;
}

PlainFormula plain_random_formula(GRand *random, int atom_count) {
    PlainFormula f;
    do {
        f.count = 0;
        add_random(&f, random, atom_count, g_rand_int_range(random, 2, 10));
    } while (temporal_count(&f) > MOST_TEMPORAL);
    return f;
}

static char *text_of(const PlainFormula *f, int n) {
    const char op = f->nodes[n].op, sign[] = {op, 0};
    if (op == 'p' || op == '1') return g_strdup_printf("%c", op == '1' ? op : 'a' + f->nodes[n].a);
    g_autofree char *a = text_of(f, f->nodes[n].a);
    if (strchr("!XFG", op)) return g_strdup_printf("(%c %s)", op, a);
    g_autofree char *b = text_of(f, f->nodes[n].b);
    return g_strdup_printf("(%s %s %s)", a, op == '>' ? "->" : op == '=' ? "<->" : sign, b);
}

char *plain_text(const PlainFormula *formula) { return text_of(formula, formula->count - 1); }

/* The guess for X f is the truth of f; for the others it is their own. `kept` gets a bit for each operator
 * whose value, true or false, does not here rest on something still to come. */
static bool evaluate(const PlainFormula *f, unsigned atoms, unsigned next, unsigned *now, unsigned *kept) {
    bool truth[PLAIN_MOST_NODES] = {0};
    *now = *kept = 0;
    for (int n = 0, t = 0; n < f->count; n++) {
        const char op = f->nodes[n].op;
        const bool a = op != 'p' && truth[f->nodes[n].a], b = truth[f->nodes[n].b], later = next >> t & 1;
        const bool values[] = {atoms >> f->nodes[n].a & 1,
                               true,
                               !a,
                               a && b,
                               a || b,
                               !a || b,
                               a == b,
                               later,
                               a || later,
                               a && later,
                               b || (a && later),
                               b || (a && later),
                               b && (a || later),
                               b && (a || later)};
        static const char order[] = "p1!&|>=XFGUWRM";
        truth[n] = values[strchr(order, op) - order];
        if (!is_temporal(op)) continue;
        const bool at_once = op == 'F' || op == 'G'   ? a
                             : op == 'U' || op == 'R' ? b
                             : op == 'W'              ? a || b
                                                      : a && b;
        *now |= (unsigned)(op == 'X' ? a : truth[n]) << t;
        *kept |= (unsigned)(op == 'X' || (strchr("FUM", op) ? !truth[n] || at_once : truth[n] || !at_once))
                 << t++;
    }
    return truth[f->count - 1];
}

/* Keeps the nodes from which an edge that does `duty`, or any if that is 0, can be reached among the kept. */
static bool prune(const GArray *edges, unsigned duty, bool *kept, size_t count) {
    g_autofree bool *reaches = g_new0(bool, count);
    for (bool grows = true; grows;) {
        grows = false;
        for (guint i = 0; i < edges->len; i++) {
            const PlainEdge e = g_array_index(edges, PlainEdge, i);
            if (kept[e.from] && kept[e.to] && !reaches[e.from] &&
                (reaches[e.to] || (e.duties & duty) == duty))
                grows = reaches[e.from] = true;
        }
    }
    const bool changed = memcmp(kept, reaches, count) != 0;
    memcpy(kept, reaches, count);
    return changed;
}

bool plain_holds(const PlainFormula *formula, const PlainGraph *graph) {
    const int bits = temporal_count(formula);
    const unsigned duties = graph->duties | ((1U << bits) - 1) << FIRST_PROMISE;
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(PlainEdge));
    for (guint i = 0; i < graph->edges->len; i++) {
        const PlainEdge e = g_array_index(graph->edges, PlainEdge, i);
        for (unsigned next = 0, now, kept; next < 1U << bits; next++) {
            const bool holds = evaluate(formula, e.atoms, next, &now, &kept);
            const PlainEdge guessed = {e.from << bits | (int)now, e.to << bits | (int)next, holds,
                                       e.duties | kept << FIRST_PROMISE};
            g_array_append_val(edges, guessed);
        }
    }
    const size_t count = (size_t)graph->state_count << bits;
    g_autofree bool *fair = memset(g_malloc(count), true, count);
    for (bool changed = true; changed;) {
        changed = prune(edges, 0, fair, count);
        for (unsigned duty = 1; duty <= duties; duty *= 2)
            if (duties & duty) changed |= prune(edges, duty, fair, count);
    }
    for (guint i = 0; i < edges->len; i++) {
        const PlainEdge e = g_array_index(edges, PlainEdge, i);
        for (guint s = 0; !e.atoms && fair[e.to] && s < graph->initial->len; s++)
            if (e.from >> bits == g_array_index(graph->initial, int, s)) return false;
    }
    return true;
}

unsigned plain_case_count(unsigned usual) {
    const char *percent = g_getenv("HYPERTWTL_CASES");
    return percent ? (unsigned)(usual * g_ascii_strtoull(percent, NULL, 10) / 100) : usual;
}
