#include "model/observer/product.h"

#include "base/vector.h"
#include "model/observer/order.h"

enum { STEP_NANOSECONDS = 192, COMPARISON_NANOSECONDS = 24 };

/* A base that begins with a single run, as a given plan does, has that part read at once. Its states come
 * first, and keep only what was known, so a long plan takes no memory for its beliefs. */
typedef struct Product {
    Machine machine;
    Observers observers;
    ObserverAutomaton **automata;
    VECTOR(Step) prefix; /* the base's steps */
    VECTOR(bool) known;  /* for each of them, by variable */
    Interner states;     /* a state of the base, then one of each observer */
    uint32_t *key;
} Product;

/* The cast is for what it builds on the way. */
static Product *product_of(const Machine *machine) { return (Product *)machine; }

/* NULL in the prefix. */
static const uint32_t *key_of(const Product *product, State state) {
    return state < product->prefix.count ? NULL
                                         : product->states.sequences[state - product->prefix.count]->words;
}

static State add_key(Product *product) {
    return (State)product->prefix.count +
           interner_add(&product->states, product->key, 1 + product->observers.count);
}

static State product_base_state(const Machine *machine, State state) {
    const uint32_t *key = key_of(product_of(machine), state);
    return key ? key[0] : product_of(machine)->prefix.items[state].state;
}

static Step world_step(const Product *product, Step base) {
    return machine_step_in(product->machine.base, base, product->observers.world);
}

static void start_key(Product *product, State base) {
    const State real = world_step(product, (Step){.state = base, .to = base}).state;
    product->key[0] = base;
    for (size_t i = 0; i < product->observers.count; i++)
        product->key[1 + i] = automaton_start(product->automata[i], real);
}

/* `from` may be the product's own key. */
static void step_key(Product *product, const uint32_t *from, Step base) {
    const Step real = world_step(product, base);
    product->key[0] = base.to;
    for (size_t i = 0; i < product->observers.count; i++)
        product->key[1 + i] = automaton_step(product->automata[i], from[1 + i], real);
    *product->observers.nanoseconds += STEP_NANOSECONDS;
}

static bool key_knows(const Product *product, const uint32_t *key, size_t observer) {
    return automaton_lag(product->automata[observer], key[1 + observer]) != NOT_KNOWN;
}

State observed_start(const Machine *machine, State base) {
    Product *product = product_of(machine);
    if (product->prefix.count) return 0;
    start_key(product, base);
    return add_key(product);
}

Step observed_step(const Machine *machine, State state, Step base) {
    Product *product = product_of(machine);
    const uint32_t *key = key_of(product, state);
    if (!key) return (Step){state, base.action, state + 1};
    step_key(product, key, base);
    return (Step){state, base.action, add_key(product)};
}

static size_t product_moves(const Machine *machine, State state, Step *out) {
    const size_t count = machine_moves(machine->base, product_base_state(machine, state), out);
    for (size_t i = 0; i < count; i++) out[i] = observed_step(machine, state, out[i]);
    return count;
}

static Value product_value(const Machine *machine, VariableId variable, Step step) {
    const Product *product = product_of(machine);
    if (step.state == NO_STATE) return 0;
    if (!variable_is_knowledge(variable))
        return machine_value(machine->base, variable, machine_base_step(machine, step));
    size_t observer = 0;
    while (observer < product->observers.count && product->observers.variables[observer] != variable)
        observer++;
    g_assert(observer < product->observers.count);
    const uint32_t *key = key_of(product, step.to);
    return key ? key_knows(product, key, observer)
               : product->known.items[step.state * product->observers.count + observer];
}

/* Leaves the state that follows it as the first that has a key. */
static void read_prefix(Product *product) {
    const Machine *base = product->machine.base;
    const Observers *observers = &product->observers;
    g_auto(BitSet) visited = bitset_new(base->state_count);
    g_autofree Step *moves = g_new(Step, base->most_moves);
    start_key(product, base->initial[0]);
    while (product->prefix.count <= observers->horizon && !budget_stopped(observers->budget) &&
           !bitset_has(&visited, product->key[0]) && machine_moves(base, product->key[0], moves) == 1) {
        bitset_add(&visited, product->key[0]);
        step_key(product, product->key, moves[0]);
        *VECTOR_PUSH(&product->prefix) = moves[0];
        for (size_t i = 0; i < observers->count; i++) {
            *VECTOR_PUSH(&product->known) = key_knows(product, product->key, i);
            product->key[1 + i] = automaton_collect(product->automata[i], product->key[1 + i]);
        }
    }
    add_key(product);
}

static const MachineOps PRODUCT_OPS = {
    .moves = product_moves, .value = product_value, .base_state = product_base_state};

const Machine *observed_machine_new(Arena *arena, const Machine *base, const Observers *observers) {
    State *initial = ARENA_NEW(arena, State, base->initial_count);
    Product *product = ARENA_NEW(arena, Product, 1);
    *product = (Product){.machine = {.ops = &PRODUCT_OPS,
                                     .signature = base->signature,
                                     .initial = initial,
                                     .initial_count = base->initial_count,
                                     .most_moves = base->most_moves,
                                     .grid = base->grid,
                                     .base = base},
                         .observers = *observers,
                         .automata = ARENA_NEW(arena, ObserverAutomaton *, observers->count),
                         .key = ARENA_NEW(arena, uint32_t, 1 + observers->count)};
    product->observers.variables =
        arena_copy(arena, observers->variables, observers->count * sizeof(VariableId));
    arena_adopt(arena, &product->prefix, vector_clear);
    arena_adopt(arena, &product->known, vector_clear);
    interner_init_in(arena, &product->states, 0);
    for (size_t i = 0; i < observers->count; i++) {
        Knowledge knowledge = observers->knowledge[knowledge_index(observers->variables[i])];
        if ((size_t)knowledge.look_back >= observers->horizon) knowledge.look_back = EVER;
        product->automata[i] =
            automaton_new(arena, observers->world, &knowledge, observers->budget, observers->nanoseconds);
    }
    if (base->initial_count == 1) read_prefix(product);
    for (size_t i = 0; i < base->initial_count; i++)
        initial[i] = observed_start(&product->machine, base->initial[i]);
    return &product->machine;
}

bool machine_is_observed(const Machine *machine) { return machine->ops == &PRODUCT_OPS; }

const Observers *observed_by(const Machine *machine) { return &product_of(machine)->observers; }

static bool observer_is_as_good(ObserverAutomaton *automaton, ObserverState state, ObserverState other,
                                Preference preference) {
    if (state == other || preference == PREFERS_NEITHER) return true;
    if (preference == PREFERS_BOTH) return false;
    return preference == PREFERS_FALSE ? automaton_knows_no_more(automaton, state, other)
                                       : automaton_knows_no_more(automaton, other, state);
}

bool observed_is_as_good(const Machine *machine, State state, State other, const Preference *preferences) {
    const Product *product = product_of(machine);
    const uint32_t *own = key_of(product, state), *others = key_of(product, other);
    if (!own || !others) return state == other;
    *product->observers.nanoseconds += COMPARISON_NANOSECONDS;
    for (size_t i = 0; i < product->observers.count; i++)
        if (!observer_is_as_good(product->automata[i], own[1 + i], others[1 + i], preferences[i]))
            return false;
    return true;
}

static ObserverState observer_merge(ObserverAutomaton *automaton, ObserverState a, ObserverState b,
                                    Preference preference) {
    if (observer_is_as_good(automaton, a, b, preference)) return a;
    if (observer_is_as_good(automaton, b, a, preference)) return b;
    if (preference == PREFERS_BOTH) return NO_OBSERVER_STATE;
    return preference == PREFERS_TRUE ? automaton_meet(automaton, a, b) : automaton_join(automaton, a, b);
}

State observed_merge(const Machine *machine, State a, State b, const Preference *preferences) {
    Product *product = product_of(machine);
    const uint32_t *left = key_of(product, a), *right = key_of(product, b);
    if (!left || !right) return a == b ? a : NO_STATE;
    product->key[0] = left[0];
    for (size_t i = 0; i < product->observers.count; i++) {
        product->key[1 + i] = observer_merge(product->automata[i], left[1 + i], right[1 + i], preferences[i]);
        if (product->key[1 + i] == NO_OBSERVER_STATE) return NO_STATE;
    }
    return add_key(product);
}

size_t observed_rank(const Machine *machine, State state, const Preference *preferences) {
    const Product *product = product_of(machine);
    const uint32_t *key = key_of(product, state);
    const size_t most = product->observers.world->state_count + 1;
    size_t rank = 0;
    for (size_t i = 0; key && i < product->observers.count; i++) {
        if (preferences[i] == PREFERS_TRUE) rank += automaton_size(product->automata[i], key[1 + i]);
        if (preferences[i] == PREFERS_FALSE)
            rank += most - MIN(automaton_size(product->automata[i], key[1 + i]), most);
    }
    return rank;
}
