#include "engine/heuristic/pattern/resource_labels.h"

#include "base/radix_heap.h"
#include "model/resource.h"

enum { LABEL_NANOSECONDS = 80, LABELS_AT_A_TIME = 256 };

typedef struct Label {
    Weight weight;
    uint32_t needed;
    uint32_t lighter; /* the one before it at its node, which needs more; or 0 */
} Label;

/* The last label of a node, which needs the least. All zeros where there is none. */
typedef struct Heaviest {
    uint32_t label;
    uint32_t needed_complement;
} Heaviest;

struct ResourceLabels {
    const PatternDatabase *from_starts;
    const Machine *machine;
    size_t resource;
    Work *work;
    VECTOR(Label) all;   /* the first stands for none */
    Heaviest **heaviest; /* by stage and vertex */
    RadixHeap open;      /* by the weight of the whole way from a start; the tag is the level needed */

    /* Being expanded: */
    State state;
    Label label;
};

static inline bool adds_something(const ResourceLabels *labels, PatternNode node, uint32_t needed) {
    return needed < ~labels->heaviest[node.stage][node.vertex].needed_complement;
}

static inline void offer(ResourceLabels *labels, PatternNode node, Weight weight, uint32_t needed) {
    if (!adds_something(labels, node, needed)) return;
    const Weight before = pattern_weight(labels->from_starts, node);
    if (before != NO_WEIGHT && weight < MOST_WEIGHT)
        radix_heap_add(&labels->open, (HeapItem){before + weight, node_packed(node, MIN(needed, MOST_TAG))});
}

/* A NodeVisitor. */
G_ALWAYS_INLINE static inline void offer_predecessor(void *context, PatternNode node, uint32_t kind) {
    ResourceLabels *labels = context;
    const StepGraph *graph = labels->from_starts->space->graph;
    const Step step = {step_graph_state(graph, node.vertex), graph->actions.items[kind], labels->state};
    offer(labels, node, labels->label.weight + labels->from_starts->weights.of[kind],
          resource_needed(labels->machine, labels->resource, step, labels->label.needed));
}

ResourceLabels *resource_labels_new(Arena *arena, const PatternDatabase *from_starts, const Machine *machine,
                                    size_t resource, Work *work) {
    ResourceLabels *labels = ARENA_NEW(arena, ResourceLabels, 1);
    *labels = (ResourceLabels){
        .from_starts = from_starts,
        .machine = machine,
        .resource = resource,
        .work = work,
        .heaviest = (Heaviest **)pattern_space_tables(arena, from_starts->space, sizeof(Heaviest), false)};
    arena_adopt(arena, &labels->all, vector_clear);
    arena_adopt(arena, &labels->open, (GDestroyNotify)radix_heap_clear);
    *VECTOR_PUSH(&labels->all) = (Label){.needed = NO_LEVEL};
    g_autoptr(GArray) ends = pattern_space_ends(from_starts->space);
    for (guint i = 0; i < ends->len; i++)
        offer(labels, (PatternNode){STAGE_DONE, g_array_index(ends, Vertex, i)}, 0, 0);
    radix_heap_settle(&labels->open);
    return labels;
}

Weight resource_labels_weight(const ResourceLabels *labels, PatternNode node, uint32_t level,
                              bool *provisional) {
    const Label *all = labels->all.items, *label = &all[labels->heaviest[node.stage][node.vertex].label];
    if (label->needed > level) {
        if (!labels->open.used) return NO_WEIGHT;
        *provisional = true;
        return labels->open.least - MIN(labels->open.least, pattern_weight(labels->from_starts, node));
    }
    while (all[label->lighter].needed <= level) label = &all[label->lighter];
    return label->weight;
}

void resource_labels_extend(ResourceLabels *labels) {
    const PatternDatabase *from_starts = labels->from_starts;
    HeapItem item;
    for (size_t count = 0; count < LABELS_AT_A_TIME && radix_heap_take(&labels->open, &item);) {
        const PatternNode node = node_unpacked(item.value);
        if (!adds_something(labels, node, node_tag(item.value))) continue;
        Heaviest *heaviest = &labels->heaviest[node.stage][node.vertex];
        labels->state = step_graph_state(from_starts->space->graph, node.vertex);
        labels->label =
            (Label){item.key - pattern_weight(from_starts, node), node_tag(item.value), heaviest->label};
        *heaviest = (Heaviest){(uint32_t)labels->all.count, ~labels->label.needed};
        *VECTOR_PUSH(&labels->all) = labels->label;
        pattern_space_each_neighbour(from_starts->space, node, BACKWARDS, offer_predecessor, labels);
        count++;
    }
    radix_heap_settle(&labels->open);
    work_spend(labels->work, LABELS_AT_A_TIME * LABEL_NANOSECONDS);
}
