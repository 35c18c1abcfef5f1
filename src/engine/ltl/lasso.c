/* Couvreur's search for strongly connected components, which sees a fair one as soon as its cycle
 * closes. The lasso is then laid out breadth first, to keep it short. */
#include "engine/ltl/lasso.h"

#include "engine/ltl/nodes.h"

/* A node's number is 0 before the search reaches it, then its place on the stack of open nodes
 * plus one, and once its component is complete either BARREN or FAIR plus the component's. */
#define BARREN UINT32_MAX
#define FAIR 0x80000000U

typedef struct {
    uint32_t number;
    uint32_t undone; /* by all the arcs inside */
    uint32_t entry;  /* undone by the arc that led here */
} Root;

typedef struct {
    uint32_t number;
    uint32_t arcs_start; /* its arcs are the ones above this on the stack of arcs */
} Call;

typedef struct {
    const LassoGraph *graph;
    Budget *budget;
    NodeTable numbers;
    GPtrArray *open; /* the slots of the open nodes */
    GArray *roots, *calls, *arcs;
    uint32_t visited, fair_count;
    bool found;
} Search;

#define TOP(array, Type) (&g_array_index(array, Type, (array)->len - 1))

static uint32_t meet(Sets *sets, uint32_t a, uint32_t b) {
    return a == LASSO_IDLE ? b : b == LASSO_IDLE ? a : sets_intersection(sets, a, b);
}

static void close_component(Search *s) {
    Root root = *TOP(s->roots, Root);
    uint32_t mark = root.undone == SETS_EMPTY ? FAIR + s->fair_count++ : BARREN;
    for (uint32_t i = root.number - 1; i < s->open->len; i++) *(uint32_t *)s->open->pdata[i] = mark;
    g_ptr_array_set_size(s->open, (gint)root.number - 1);
    s->roots->len--;
}

/* An arc back to the open node `number` joins all the components above it. */
static void close_cycle(Search *s, uint32_t number, uint32_t undone) {
    Sets *sets = s->graph->sets;
    Root *root = TOP(s->roots, Root);
    for (; root->number > number; root--, s->roots->len--)
        undone = meet(sets, meet(sets, undone, root->undone), root->entry);
    root->undone = meet(sets, root->undone, undone);
    s->found |= root->undone == SETS_EMPTY;
}

/* Only arcs to new nodes wait on the stack, which on a grid grows as deep as the grid is large. */
static void enter(Search *s, LassoNode node, uint32_t *slot, uint32_t entry) {
    g_ptr_array_add(s->open, slot);
    *slot = s->open->len;
    s->visited++;
    const Root root = {*slot, LASSO_IDLE, entry};
    const Call call = {*slot, s->arcs->len};
    g_array_append_val(s->roots, root);
    g_array_append_val(s->calls, call);
    s->graph->arcs(s->graph->context, node, s->arcs);
    guint kept = call.arcs_start;
    for (guint i = kept; i < s->arcs->len; i++) {
        const LassoArc arc = g_array_index(s->arcs, LassoArc, i);
        const uint32_t number = *nodes_slot(&s->numbers, arc.to);
        if (number == 0)
            g_array_index(s->arcs, LassoArc, kept++) = arc;
        else if (number < FAIR)
            close_cycle(s, number, arc.undone);
    }
    s->arcs->len = kept;
}

static void advance(Search *s) {
    Call call = *TOP(s->calls, Call);
    if (s->arcs->len == call.arcs_start) {
        if (TOP(s->roots, Root)->number == call.number) close_component(s);
        s->calls->len--;
        return;
    }
    LassoArc arc = *TOP(s->arcs, LassoArc);
    s->arcs->len--;
    uint32_t *slot = nodes_slot(&s->numbers, arc.to);
    if (*slot == 0)
        enter(s, arc.to, slot, arc.undone);
    else if (*slot < FAIR)
        close_cycle(s, *slot, arc.undone);
}

static void find_components(Search *s) {
    const GArray *initial = s->graph->initial;
    uint32_t polish = s->graph->polish;
    for (guint next = 0; !budget_stopped(s->budget) && !(s->found && polish-- == 0);) {
        if (s->calls->len > 0) {
            advance(s);
            continue;
        }
        if (next == initial->len) break;
        LassoNode node = g_array_index(initial, LassoNode, next++);
        uint32_t *slot = nodes_slot(&s->numbers, node);
        if (*slot == 0) enter(s, node, slot, LASSO_IDLE);
    }
    while (s->roots->len > 0) close_component(s);
}

/* One breadth-first stretch of the lasso. */
typedef struct {
    uint32_t component; /* where it must stay; 0 for the stem, which ends in any fair one */
    uint32_t undone;    /* it ends with an arc that does one of these; if there is none... */
    LassoNode home;     /* ...it ends here */
} Leg;

typedef struct {
    LassoArc by;
    uint32_t parent; /* its own index for a start */
} Visit;

static bool is_fair(uint32_t number) { return number >= FAIR && number != BARREN; }

static bool same_node(LassoNode a, LassoNode b) { return a.state == b.state && a.phase == b.phase; }

static bool ends_leg(const Search *s, const Leg *leg, LassoArc arc, uint32_t number) {
    if (leg->component == 0) return is_fair(number);
    if (leg->undone == SETS_EMPTY) return same_node(arc.to, leg->home);
    return meet(s->graph->sets, leg->undone, arc.undone) != leg->undone;
}

/* Appends the way to the last visit to `steps`, and returns where it ends. */
static LassoNode retrace(const Search *s, Leg *leg, const GArray *visits, GArray *steps) {
    const Visit *all = (const Visit *)(const void *)visits->data;
    guint length = 0;
    for (uint32_t i = visits->len - 1; all[i].parent != i; i = all[i].parent) length++;
    guint at = steps->len + length;
    g_array_set_size(steps, at);
    for (uint32_t i = visits->len - 1; all[i].parent != i; i = all[i].parent) {
        g_array_index(steps, LassoStep, --at) =
            (LassoStep){all[all[i].parent].by.to, all[i].by.label, all[i].by.undone};
        leg->undone = meet(s->graph->sets, leg->undone, all[i].by.undone);
    }
    return all[visits->len - 1].by.to;
}

/* Queues the successors of visit `index`. True if the last one queued ends the leg. */
static bool spread(Search *s, const Leg *leg, GArray *visits, uint32_t index, NodeTable *seen) {
    g_array_set_size(s->arcs, 0);
    s->graph->arcs(s->graph->context, g_array_index(visits, Visit, index).by.to, s->arcs);
    for (guint i = 0; i < s->arcs->len; i++) {
        Visit visit = {g_array_index(s->arcs, LassoArc, i), index};
        uint32_t number = *nodes_slot(&s->numbers, visit.by.to);
        if (leg->component ? number != leg->component : number == 0 && !s->graph->is_small) continue;
        bool ends = ends_leg(s, leg, visit.by, number);
        uint32_t *slot = nodes_slot(seen, visit.by.to);
        if (ends || !*slot) g_array_append_val(visits, visit);
        *slot = 1;
        if (ends) return true;
    }
    return false;
}

static LassoNode walk(Search *s, Leg *leg, const LassoNode *starts, guint count, GArray *steps) {
    NodeTable seen = nodes_new();
    GArray *visits = g_array_new(false, false, sizeof(Visit));
    bool ended = false;
    for (guint i = 0; i < count && !ended; i++) {
        Visit start = {{.to = starts[i]}, i};
        g_array_append_val(visits, start);
        *nodes_slot(&seen, starts[i]) = 1;
        ended = leg->component == 0 && is_fair(*nodes_slot(&s->numbers, starts[i]));
    }
    for (uint32_t i = 0; !ended && i < visits->len && !budget_stopped(s->budget); i++)
        ended = spread(s, leg, visits, i, &seen);
    LassoNode end = retrace(s, leg, visits, steps);
    g_array_unref(visits);
    nodes_free(&seen);
    return end;
}

/* Appends a fair arc from `node` to itself, if there is one. */
static bool stays_fairly(Search *s, LassoNode node, GArray *steps) {
    g_array_set_size(s->arcs, 0);
    s->graph->arcs(s->graph->context, node, s->arcs);
    for (guint i = 0; i < s->arcs->len; i++) {
        LassoArc arc = g_array_index(s->arcs, LassoArc, i);
        if (arc.undone == SETS_EMPTY && same_node(arc.to, node)) {
            LassoStep step = {node, arc.label, arc.undone};
            g_array_append_val(steps, step);
            return true;
        }
    }
    return false;
}

/* A leg ends with the first arc that does a duty, though the way on may do it too. */
static void drop_needless_stays(const Search *s, Lasso *lasso) {
    LassoStep *cycle = &g_array_index(lasso->steps, LassoStep, lasso->loop);
    const guint length = lasso->steps->len - lasso->loop;
    const LassoNode home = cycle[0].from;
    g_autofree uint32_t *later = g_new(uint32_t, length + 1);
    later[length] = LASSO_IDLE;
    for (guint i = length; i-- > 0;) later[i] = meet(s->graph->sets, later[i + 1], cycle[i].undone);
    uint32_t earlier = LASSO_IDLE;
    guint kept = 0;
    for (guint i = 0; i < length; i++) {
        const bool stays = same_node(cycle[i].from, i + 1 < length ? cycle[i + 1].from : home);
        if (stays && meet(s->graph->sets, earlier, later[i + 1]) == SETS_EMPTY) continue;
        earlier = meet(s->graph->sets, earlier, cycle[i].undone);
        cycle[kept++] = cycle[i];
    }
    g_array_set_size(lasso->steps, lasso->loop + kept);
}

static void lay_out(Search *s, Lasso *lasso) {
    const GArray *initial = s->graph->initial;
    lasso->steps = g_array_new(false, false, sizeof(LassoStep));
    Leg leg = {.undone = LASSO_IDLE};
    LassoNode at = walk(s, &leg, (const LassoNode *)(const void *)initial->data, initial->len, lasso->steps);
    lasso->loop = lasso->steps->len;
    leg = (Leg){*nodes_slot(&s->numbers, at), LASSO_IDLE, at};
    if (stays_fairly(s, at, lasso->steps)) return;
    while (!budget_stopped(s->budget) && !(leg.undone == SETS_EMPTY && same_node(at, leg.home)))
        at = walk(s, &leg, &at, 1, lasso->steps);
    if (!budget_stopped(s->budget)) drop_needless_stays(s, lasso);
}

Lasso lasso_find(const LassoGraph *graph, Budget *budget) {
    Search s = {.graph = graph,
                .budget = budget,
                .numbers = nodes_new(),
                .open = g_ptr_array_new(),
                .roots = g_array_new(false, false, sizeof(Root)),
                .calls = g_array_new(false, false, sizeof(Call)),
                .arcs = g_array_new(false, false, sizeof(LassoArc))};
    find_components(&s);
    Lasso lasso = {.nodes = s.visited};
    if (s.found) lay_out(&s, &lasso);
    if (budget_stopped(budget)) g_clear_pointer(&lasso.steps, g_array_unref);
    nodes_free(&s.numbers);
    g_ptr_array_unref(s.open);
    g_array_unref(s.roots);
    g_array_unref(s.calls);
    g_array_unref(s.arcs);
    return lasso;
}
