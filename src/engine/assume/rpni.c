/* Red nodes are the automaton's states. The first child of a red node that is not red itself is folded into
 * the first red node that takes it without a conflict, its parent for choice, or else becomes red. */
#include "engine/assume/rpni.h"

/* In a slot, beside the number of a node. */
#define UNSEEN LTS_NONE
#define REFUSED (LTS_NONE - 1)

typedef struct Pair {
    uint32_t kept, folded;
} Pair;

typedef struct Tree {
    GArray *actions;  /* by letter */
    uint32_t *letter; /* by action */
    GArray *slots;    /* [node * letters + letter] */
    GArray *reds;     /* nodes */
    GArray *work;     /* Pairs still to be folded */
    GArray *filled;   /* the slots that this fold has set */
} Tree;

static uint32_t *slot(const Tree *tree, uint32_t node, uint32_t letter) {
    return &g_array_index(tree->slots, uint32_t, (size_t)node * tree->actions->len + letter);
}

static uint32_t add_node(const Tree *tree) {
    const uint32_t node = tree->slots->len / tree->actions->len, unseen = UNSEEN;
    for (guint letter = 0; letter < tree->actions->len; letter++) g_array_append_val(tree->slots, unseen);
    return node;
}

static void add_samples(const Tree *tree, const GPtrArray *words, bool refused) {
    for (guint w = 0; w < words->len; w++) {
        const Schedule *word = words->pdata[w];
        for (uint32_t i = 0, node = 0; i < schedule_length(word); i++) {
            const uint32_t letter = tree->letter[schedule_action(word, i)];
            uint32_t child = *slot(tree, node, letter);
            if (child == UNSEEN) child = refused && i + 1 == schedule_length(word) ? REFUSED : add_node(tree);
            node = *slot(tree, node, letter) = child;
        }
    }
}

static bool fold_pair(const Tree *tree, Pair pair) {
    for (guint letter = 0; letter < tree->actions->len; letter++) {
        uint32_t *kept = slot(tree, pair.kept, letter);
        const Pair children = {*kept, *slot(tree, pair.folded, letter)};
        if (children.folded == UNSEEN || children.folded == children.kept) continue;
        if (children.kept == UNSEEN) {
            g_array_append_val(tree->filled, kept);
            *kept = children.folded;
        } else if (children.kept == REFUSED || children.folded == REFUSED) {
            return false;
        } else {
            g_array_append_val(tree->work, children);
        }
    }
    return true;
}

/* Leads `edge` to `red`, with all that hangs from it; or, on a conflict, changes nothing. */
static bool fold(const Tree *tree, uint32_t *edge, uint32_t red) {
    const Pair first = {red, *edge};
    *edge = red;
    g_array_append_val(g_array_set_size(tree->work, 0), first);
    g_array_set_size(tree->filled, 0);
    guint done = 0;
    while (done < tree->work->len && fold_pair(tree, g_array_index(tree->work, Pair, done))) done++;
    if (done == tree->work->len) return true;
    for (guint i = 0; i < tree->filled->len; i++) *g_array_index(tree->filled, uint32_t *, i) = UNSEEN;
    *edge = first.folded;
    return false;
}

static uint32_t red_node(const Tree *tree, uint32_t state) {
    return g_array_index(tree->reds, uint32_t, state);
}

/* The state that a node is, or the number of states. */
static uint32_t state_of(const Tree *tree, uint32_t node) {
    uint32_t state = 0;
    while (state < tree->reds->len && red_node(tree, state) != node) state++;
    return state;
}

/* Deals with one child that is not red. False if there is none. */
static bool settle_next(const Tree *tree) {
    for (guint state = 0; state < tree->reds->len; state++) {
        for (guint letter = 0; letter < tree->actions->len; letter++) {
            uint32_t *edge = slot(tree, red_node(tree, state), letter);
            if (*edge >= REFUSED || state_of(tree, *edge) < tree->reds->len) continue;
            bool folded = fold(tree, edge, red_node(tree, state));
            for (guint other = 0; !folded && other < tree->reds->len; other++)
                folded = other != state && fold(tree, edge, red_node(tree, other));
            if (!folded) g_array_append_val(tree->reds, *edge);
            return true;
        }
    }
    return false;
}

static uint32_t target(const Tree *tree, uint32_t state, uint32_t letter) {
    const uint32_t node = *slot(tree, red_node(tree, state), letter);
    return node == UNSEEN ? state : node == REFUSED ? LTS_NONE : state_of(tree, node);
}

static Lts *write_automaton(const Tree *tree, uint32_t action_count) {
    Lts *automaton = lts_new(action_count);
    const uint32_t *actions = (const uint32_t *)(void *)tree->actions->data;
    lts_add_initial(automaton, 0);
    for (guint state = 0; state < tree->reds->len; state++)
        for (guint letter = 0; letter < tree->actions->len; letter++)
            automaton->alphabet[actions[letter]] |= target(tree, state, letter) != state;
    for (guint state = 0; state < tree->reds->len; state++) {
        for (guint letter = 0; letter < tree->actions->len; letter++)
            if (automaton->alphabet[actions[letter]] && target(tree, state, letter) != LTS_NONE)
                lts_add_edge(automaton, actions[letter], target(tree, state, letter));
        lts_end_row(automaton);
    }
    return automaton;
}

Lts *rpni_learn(const Samples *samples, uint32_t most_states, Budget *budget) {
    g_autoptr(GArray) actions = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) slots = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) reds = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) work = g_array_new(false, false, sizeof(Pair));
    g_autoptr(GArray) filled = g_array_new(false, false, sizeof(uint32_t *));
    g_autofree uint32_t *letter = g_new(uint32_t, samples->action_count);
    const Tree tree = {actions, letter, slots, reds, work, filled};
    for (uint32_t action = 0; action < samples->action_count; action++) {
        letter[action] = actions->len;
        if (samples->alphabet[action]) g_array_append_val(actions, action);
    }
    const uint32_t root = add_node(&tree);
    g_array_append_val(reds, root);
    add_samples(&tree, samples->accepted, false);
    add_samples(&tree, samples->refused, true);
    while (reds->len <= most_states && !budget_stopped(budget))
        if (!settle_next(&tree)) return write_automaton(&tree, samples->action_count);
    return NULL;
}
