#include "check/progression.h"

#include "base/compare.h"
#include "base/interner.h"
#include <stdlib.h>
#include <string.h>

enum { NODE_NANOSECONDS = 150, PART_NANOSECONDS = 20, OPERATOR_NANOSECONDS = 8, LOOKUP_NANOSECONDS = 25 };
enum { BITS_PER_WORD = 32 };

/* What an obligation consists of, by its operator:
 *
 *     STATE        nothing more
 *     HOLD         `counter`: how many starts of the body are left after the next
 *     WITHIN       `counter`: the steps read; one part: the starts of the body so far
 *     CONCAT       `counter`: the index of the argument under way; one part: that argument
 *     AND, OR      no formula; two or more open parts in rising order
 *     NOT          `counter`: the steps read; one part: the argument, which may have failed
 *     WHILE        one part: the argument
 *     BY, BEFORE   two parts: both sides
 */
typedef struct Head {
    const Formula *formula;
    FormulaOp op;
    Time counter;
} Head;

enum { HEAD_WORDS = sizeof(Head) / sizeof(uint32_t) };

typedef struct Node {
    Head head;
    const Obligation *parts;
    size_t part_count;
    Reads reads;
    Time sure_within;
    /* The state formulas that the next step may ask about; NULL until it is first stepped. */
    const struct StateFacts **tests;
    size_t test_count;
} Node;

typedef struct StateFacts {
    const Expr *state;
    Reads reads;
    size_t size;
    Obligation listed_for; /* the last obligation among whose tests it was put */
} StateFacts;

struct Progression {
    Allowance *allowance;
    Arena *arena;
    Interner keys; /* of the open obligations: a Head, and then the parts */
    GPtrArray *nodes;
    GHashTable *begun;         /* Formula -> Obligation + 1 */
    GHashTable *formula_reads; /* Formula -> TraceSet */
    GHashTable *state_facts;   /* Expr -> StateFacts */
    Interner letters;          /* an obligation, and the truths of its tests */
    GArray *successors;        /* by letter */
    GArray *key;               /* room for one key or letter */
};

typedef struct Letter {
    StateTest *holds;
    const void *context;
} Letter;

static GArray *word_list_new(void) { return g_array_new(false, false, sizeof(uint32_t)); }

Progression *progression_new(Allowance *allowance) {
    Progression *progression = g_new(Progression, 1);
    *progression = (Progression){.allowance = allowance,
                                 .arena = arena_new(),
                                 .nodes = g_ptr_array_new(),
                                 .begun = g_hash_table_new(NULL, NULL),
                                 .formula_reads = g_hash_table_new(NULL, NULL),
                                 .state_facts = g_hash_table_new(NULL, NULL),
                                 .successors = word_list_new(),
                                 .key = word_list_new()};
    progression->keys = interner_new(0);
    progression->letters = interner_new(0);
    return progression;
}

void progression_free(Progression *progression) {
    if (!progression) return;
    arena_free(progression->arena);
    interner_clear(&progression->keys);
    interner_clear(&progression->letters);
    g_ptr_array_unref(progression->nodes);
    g_hash_table_unref(progression->begun);
    g_hash_table_unref(progression->formula_reads);
    g_hash_table_unref(progression->state_facts);
    g_array_unref(progression->successors);
    g_array_unref(progression->key);
    g_free(progression);
}

static Node *node_of(const Progression *progression, Obligation obligation) {
    return progression->nodes->pdata[obligation - FIRST_OPEN_OBLIGATION];
}

static StateFacts *facts_of(Progression *progression, const Expr *state) {
    StateFacts *facts = g_hash_table_lookup(progression->state_facts, state);
    if (facts) return facts;
    facts = ARENA_NEW(progression->arena, StateFacts, 1);
    *facts = (StateFacts){.state = state, .size = 1};
    if (state->op == EXPR_VAR) facts->reads.ever = trace_set_of(state->frame);
    for (size_t i = 0; i < state->count; i++) {
        const StateFacts *argument = facts_of(progression, state->args[i]);
        facts->reads.ever |= argument->reads.ever;
        facts->reads.actions |= argument->reads.actions;
        facts->size = MIN(facts->size + argument->size, (size_t)G_MAXINT32);
    }
    if (state->op == EXPR_APART || expr_is_knowledge(state) ||
        (state->op == EXPR_VAR && (state->variable == VAR_ACTION || variable_is_cost(state->variable))))
        facts->reads.actions = facts->reads.ever;
    g_hash_table_insert(progression->state_facts, (void *)state, facts);
    return facts;
}

Reads progression_state_reads(Progression *progression, const Expr *state) {
    return facts_of(progression, state)->reads;
}

TraceSet progression_formula_reads(Progression *progression, const Formula *formula) {
    TraceSet *traces = g_hash_table_lookup(progression->formula_reads, formula);
    if (traces) return *traces;
    traces = ARENA_NEW(progression->arena, TraceSet, 1);
    if (formula->state) *traces = facts_of(progression, formula->state)->reads.ever;
    for (size_t i = 0; i < formula->count; i++)
        *traces |= progression_formula_reads(progression, formula->args[i]);
    g_hash_table_insert(progression->formula_reads, (void *)formula, traces);
    return *traces;
}

/* Whether the next step starts the body of a hold or a window. */
static bool starts_body(Head head) {
    return head.op == FORMULA_HOLD || (head.op == FORMULA_WITHIN && head.counter >= head.formula->low);
}

Reads progression_reads(const Progression *progression, Obligation obligation) {
    return obligation_is_open(obligation) ? node_of(progression, obligation)->reads : (Reads){0};
}

static void add_reads(Reads *reads, Reads more) {
    reads->ever |= more.ever;
    reads->actions |= more.actions;
}

static Reads reads_of(Progression *progression, Head head, const Obligation *parts, size_t count) {
    const Formula *formula = head.formula;
    Reads reads = {0};
    for (size_t i = 0; i < count; i++) add_reads(&reads, progression_reads(progression, parts[i]));
    if (formula && formula->state) add_reads(&reads, facts_of(progression, formula->state)->reads);
    if (starts_body(head))
        add_reads(&reads, progression_reads(progression, progression_begin(progression, formula->args[0])));
    if (head.op == FORMULA_WITHIN) reads.ever |= progression_formula_reads(progression, formula);
    for (size_t i = (size_t)head.counter + 1; head.op == FORMULA_CONCAT && i < formula->count; i++)
        reads.ever |= progression_formula_reads(progression, formula->args[i]);
    return reads;
}

Time progression_sure_within(const Progression *progression, Obligation obligation) {
    return node_of(progression, obligation)->sure_within;
}

/* The negation of what has failed only waits for its time bound. */
static Time sure_within(const Progression *progression, Head head, const Obligation *parts, size_t count) {
    if (head.op == FORMULA_NOT && parts[0] == OBLIGATION_FAILED)
        return head.formula->bound - head.counter + 1;
    if (head.op != FORMULA_AND && head.op != FORMULA_OR) return NEVER;
    Time steps = progression_sure_within(progression, parts[0]);
    for (size_t i = 1; i < count; i++) {
        const Time own = progression_sure_within(progression, parts[i]);
        steps = head.op == FORMULA_AND ? MAX(steps, own) : MIN(steps, own);
    }
    return steps;
}

static Obligation make(Progression *progression, Head head, const Obligation *parts, size_t count) {
    GArray *key = g_array_set_size(progression->key, 0);
    g_array_append_vals(g_array_append_vals(key, &head, HEAD_WORDS), parts, (guint)count);
    const uint32_t number = interner_add(&progression->keys, (const uint32_t *)key->data, key->len);
    allowance_take(progression->allowance, NODE_NANOSECONDS + count * PART_NANOSECONDS);
    if (number == progression->nodes->len) {
        Node *node = ARENA_NEW(progression->arena, Node, 1);
        g_ptr_array_add(progression->nodes, node);
        node->head = head;
        node->parts = progression->keys.sequences[number]->words + HEAD_WORDS;
        node->part_count = count;
        node->sure_within = sure_within(progression, head, parts, count);
        node->reads = reads_of(progression, head, parts, count);
    }
    return number + FIRST_OPEN_OBLIGATION;
}

/* AND is done with the last of its parts, and OR with the first. */
static Obligation junction(Progression *progression, FormulaOp op, const Obligation *given, size_t count) {
    const Obligation decisive = op == FORMULA_AND ? OBLIGATION_FAILED : OBLIGATION_DONE;
    g_autoptr(GArray) list = word_list_new();
    for (size_t i = 0; i < count; i++) {
        if (given[i] == decisive) return decisive;
        if (!obligation_is_open(given[i])) continue;
        const Node *node = node_of(progression, given[i]);
        if (node->head.op == op)
            g_array_append_vals(list, node->parts, (guint)node->part_count);
        else
            g_array_append_val(list, given[i]);
    }
    if (!list->len) return op == FORMULA_AND ? OBLIGATION_DONE : OBLIGATION_FAILED;
    Obligation *parts = (Obligation *)list->data;
    qsort(parts, list->len, sizeof *parts, compare_uint32);
    size_t kept = 1;
    for (size_t i = 1; i < list->len; i++)
        if (parts[i] != parts[kept - 1]) parts[kept++] = parts[i];
    return kept == 1 ? parts[0] : make(progression, (Head){.op = op}, parts, kept);
}

static Obligation race(Progression *progression, Head head, Obligation left, Obligation right) {
    if (right == OBLIGATION_DONE)
        return head.op == FORMULA_BY && left == OBLIGATION_DONE ? OBLIGATION_DONE : OBLIGATION_FAILED;
    if (right == OBLIGATION_FAILED || !obligation_is_open(left)) return left;
    return make(progression, head, (Obligation[]){left, right}, 2);
}

/* The formula before its first step, from those of its arguments that start with it. */
static Obligation assemble(Progression *progression, const Formula *formula, const Obligation *parts) {
    const Head head = {formula, formula->op, formula->op == FORMULA_HOLD ? formula->high : 0};
    switch (formula->op) {
    case FORMULA_STATE:
    case FORMULA_HOLD: return make(progression, head, NULL, 0);
    case FORMULA_WITHIN: return make(progression, head, &(Obligation){OBLIGATION_FAILED}, 1);
    case FORMULA_AND:
    case FORMULA_OR: return junction(progression, formula->op, parts, formula->count);
    case FORMULA_BY:
    case FORMULA_BEFORE: return race(progression, head, parts[0], parts[1]);
    case FORMULA_NOT: return make(progression, head, parts, 1);
    default: return obligation_is_open(parts[0]) ? make(progression, head, parts, 1) : parts[0];
    }
}

Obligation progression_begin(Progression *progression, const Formula *formula) {
    const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(progression->begun, formula));
    if (known) return known - 1;
    g_autofree Obligation *parts = g_new0(Obligation, formula->count + 1);
    for (size_t i = 0; i < formula->count; i++) parts[i] = progression_begin(progression, formula->args[i]);
    const Obligation begun = assemble(progression, formula, parts);
    g_hash_table_insert(progression->begun, (void *)formula, GUINT_TO_POINTER(begun + 1));
    return begun;
}

Obligation progression_begin_pruned(Progression *progression, Part whole, Pruner *pruner, void *context) {
    const Formula *formula = whole.formula;
    const FormulaOp op = formula->op;
    const Pruning pruning = op == FORMULA_STATE ? PRUNE_NOTHING : pruner(context, whole);
    if (pruning == PRUNE_PART) return OBLIGATION_FAILED;
    if (pruning == PRUNE_NOTHING || op == FORMULA_HOLD || op == FORMULA_WITHIN || op == FORMULA_CONCAT ||
        !allowance_take(progression->allowance, NODE_NANOSECONDS))
        return progression_begin(progression, formula);
    g_autofree Obligation *parts = g_new0(Obligation, formula->count + 1);
    for (size_t i = 0; i < formula->count; i++) {
        const bool is_rival = i == 1 && (op == FORMULA_BY || op == FORMULA_BEFORE);
        const Part part = {.formula = formula->args[i],
                           .negative = whole.negative != (is_rival || op == FORMULA_NOT),
                           .may_tie = is_rival && op == FORMULA_BY};
        parts[i] = progression_begin_pruned(progression, part, pruner, context);
    }
    return assemble(progression, formula, parts);
}

static Obligation progress(Progression *progression, Obligation obligation, const Letter *letter);

static Obligation start_body(Progression *progression, const Formula *formula, const Letter *letter) {
    return progress(progression, progression_begin(progression, formula->args[0]), letter);
}

static Obligation progress_hold(Progression *progression, Head head, const Letter *letter) {
    const Obligation started = start_body(progression, head.formula, letter);
    if (head.counter-- == 0 || started == OBLIGATION_FAILED) return started;
    return junction(progression, FORMULA_AND, (Obligation[]){started, make(progression, head, NULL, 0)}, 2);
}

static Obligation progress_window(Progression *progression, const Node *node, const Letter *letter) {
    Head head = node->head;
    Obligation starts[] = {progress(progression, node->parts[0], letter), OBLIGATION_FAILED};
    if (starts_body(head)) starts[1] = start_body(progression, head.formula, letter);
    const Obligation any = junction(progression, FORMULA_OR, starts, 2);
    if (any == OBLIGATION_DONE) return OBLIGATION_DONE;
    return head.counter++ == head.formula->high ? OBLIGATION_FAILED : make(progression, head, &any, 1);
}

static Obligation progress_chain(Progression *progression, const Node *node, const Letter *letter) {
    Head head = node->head;
    Obligation part = progress(progression, node->parts[0], letter);
    if (part == OBLIGATION_DONE && (size_t)++head.counter < head.formula->count)
        part = progression_begin(progression, head.formula->args[head.counter]);
    return obligation_is_open(part) ? make(progression, head, &part, 1) : part;
}

static Obligation progress_negation(Progression *progression, const Node *node, const Letter *letter) {
    Head head = node->head;
    const Obligation part = progress(progression, node->parts[0], letter);
    if (part == OBLIGATION_DONE) return OBLIGATION_FAILED;
    return head.counter++ == head.formula->bound ? OBLIGATION_DONE : make(progression, head, &part, 1);
}

static Obligation progress_parts(Progression *progression, const Node *node, const Letter *letter) {
    const Head head = node->head;
    g_autofree Obligation *parts = g_new0(Obligation, node->part_count + 1);
    for (size_t i = 0; i < node->part_count; i++) parts[i] = progress(progression, node->parts[i], letter);
    if (head.op == FORMULA_AND || head.op == FORMULA_OR)
        return junction(progression, head.op, parts, node->part_count);
    if (head.op != FORMULA_WHILE) return race(progression, head, parts[0], parts[1]);
    if (!letter->holds(letter->context, head.formula->state)) return OBLIGATION_FAILED;
    return obligation_is_open(parts[0]) ? make(progression, head, parts, 1) : parts[0];
}

static Obligation progress(Progression *progression, Obligation obligation, const Letter *letter) {
    if (!obligation_is_open(obligation)) return obligation;
    if (!allowance_take(progression->allowance, PART_NANOSECONDS)) return OBLIGATION_FAILED;
    const Node *node = node_of(progression, obligation);
    switch (node->head.op) {
    case FORMULA_STATE:
        return letter->holds(letter->context, node->head.formula->state) ? OBLIGATION_DONE
                                                                         : OBLIGATION_FAILED;
    case FORMULA_HOLD: return progress_hold(progression, node->head, letter);
    case FORMULA_WITHIN: return progress_window(progression, node, letter);
    case FORMULA_CONCAT: return progress_chain(progression, node, letter);
    case FORMULA_NOT: return progress_negation(progression, node, letter);
    default: return progress_parts(progression, node, letter);
    }
}

static void list_tests(Progression *progression, Obligation part, Obligation whole, GPtrArray *tests) {
    if (!obligation_is_open(part) || !allowance_take(progression->allowance, PART_NANOSECONDS)) return;
    const Node *node = node_of(progression, part);
    const Formula *formula = node->head.formula;
    StateFacts *facts = formula && formula->state ? facts_of(progression, formula->state) : NULL;
    if (facts && facts->listed_for != whole) {
        facts->listed_for = whole;
        g_ptr_array_add(tests, facts);
    }
    if (starts_body(node->head))
        list_tests(progression, progression_begin(progression, formula->args[0]), whole, tests);
    for (size_t i = 0; i < node->part_count; i++) list_tests(progression, node->parts[i], whole, tests);
}

/* Many states look alike to an obligation, so each successor is worked out once. */
Obligation progression_step(Progression *progression, Obligation obligation, StateTest *holds,
                            const void *context) {
    Node *node = node_of(progression, obligation);
    if (!node->tests) {
        g_autoptr(GPtrArray) tests = g_ptr_array_new();
        list_tests(progression, obligation, obligation, tests);
        node->tests = arena_copy(progression->arena, tests->pdata, tests->len * sizeof *tests->pdata);
        node->test_count = tests->len;
    }
    const size_t length = 1 + (node->test_count + BITS_PER_WORD - 1) / BITS_PER_WORD;
    uint32_t *words = (uint32_t *)g_array_set_size(progression->key, (guint)length)->data;
    memset(words, 0, length * sizeof *words);
    words[0] = obligation;
    for (size_t i = 0; i < node->test_count; i++) {
        allowance_take(progression->allowance, node->tests[i]->size * OPERATOR_NANOSECONDS);
        words[1 + i / BITS_PER_WORD] |= (uint32_t)holds(context, node->tests[i]->state) << i % BITS_PER_WORD;
    }
    allowance_take(progression->allowance, LOOKUP_NANOSECONDS);
    const uint32_t letter = interner_add(&progression->letters, words, length);
    if (letter == progression->successors->len) {
        const Obligation successor = progress(progression, obligation, &(Letter){holds, context});
        g_array_append_val(progression->successors, successor);
    }
    return g_array_index(progression->successors, Obligation, letter);
}
