/* The graph panel: a finite model's states, a network's processes, or learned assumptions. They are written
 * as DOT, Graphviz lays that out, and its lines and words are put on the page like those of any other panel.
 */
#pragma once

#include "report/figure/plot.h"

#include "report/json_reader.h"
#include "report/values.h"

enum { DOT_EM = 20 }; /* the type size of a layout, in Graphviz's points */

/* From the most to the least. */
typedef enum Detail {
    DETAIL_ACTIONS,      /* names, propositions and actions */
    DETAIL_PROPOSITIONS, /* names and propositions */
    DETAIL_NAMES,
    DETAIL_TRACED, /* the names of the states that traces visit; the others are dots */
    DETAIL_DOTS,
} Detail;

/* Some reachable states of a machine: those that the tracks visit, and then their surroundings. */
typedef struct Excerpt {
    const Machine *machine;
    GArray *states;      /* of State */
    GHashTable *numbers; /* from a state's VAR_POS to one more than its index in `states` */
    size_t named_count;  /* the states from this number on lie on a graph's longer edges, and are no nodes */
    Step *moves;         /* room for those of one state */
    guint traced;        /* how many of them the tracks visit */
    bool whole;
} Excerpt;

/* Its machine is NULL if the budget stopped a network's composition. */
Excerpt excerpt_take(const Plot *plot, size_t most_states);
void excerpt_clear(Excerpt *excerpt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Excerpt, excerpt_clear)
/* The index of a state by its VAR_POS, or ABSENT. */
int excerpt_find(const Excerpt *excerpt, Value pos);

static inline State excerpt_state(const Excerpt *excerpt, int index) {
    return g_array_index(excerpt->states, State, index);
}

/* A move, followed to the end of its edge. */
typedef struct Hop {
    Symbol action;
    State to;
    size_t duration;
} Hop;

/* The caller unrefs the array. */
GArray *excerpt_hops(const Excerpt *excerpt, int index);

#define SATISFYING_FILL style_tint(COLOUR_SHADE, 0.3)

/* State i of the excerpt is the node `n<i>`. What belongs to track k has the class `track<k>`. */
GString *dot_of_states(const Plot *plot, const Excerpt *excerpt, Detail detail, size_t *edges_left);

/* A network's processes, but for those that would take it past `most_edges`. */
GString *dot_of_processes(const Model *model, size_t most_edges, size_t *left_out);

bool graphviz_check(Diagnostics *diagnostics);
typedef enum Flow { FLOW_SIDEWAYS, FLOW_DOWNWARDS, FLOW_SPRINGS } Flow;
/* Graphviz's JSON for the graph. NULL after an error. */
json_t *graphviz_lay_out(const char *dot, Flow flow, Diagnostics *diagnostics);
/* By how much a layout must shrink to fit the page: 1 if it need not. */
double layout_shrink(const Page *page, const json_t *layout);
/* Draws a layout below all that is on the page, shrunk if need be. `excerpt` is what it shows, or NULL. */
void layout_draw(const Plot *plot, const json_t *layout, const Excerpt *excerpt);

bool diagram_draw(const Plot *plot, Diagnostics *diagnostics);
/* The text of a .dot file. NULL if the budget stops before the states are known. */
GBytes *diagram_export(const Plot *plot);
