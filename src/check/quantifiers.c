/* Neighbours in the prefix with one quantifier form a block. After some steps, a case of a block is a state
 * for each of its traces, and the set of the next block's cases that are still open beside them; for the last
 * block, an obligation. One step rewrites all the sets. A set is settled by one case that decides its
 * quantifier, or when no case is left. It proves and refutes. */
#include "check/quantifiers.h"

#include "base/compare.h"
#include "base/interner.h"
#include "check/knowledge/watched_trace.h"
#include "check/pruner.h"
#include "check/timing.h"
#include "expr/evaluate.h"
#include "logic/hyper/knowledge_uses.h"
#include "model/follower.h"
#include <stdlib.h>
#include <string.h>

enum { CASE_NANOSECONDS = 30, MEMBER_NANOSECONDS = 8, STEP_NANOSECONDS = 500, SORT_NANOSECONDS = 8 };

enum { STEADY_STEPS = 6 }; /* after so many without fewer cases, it gives up what it cannot finish */

/* The state of a trace that nothing reads any more. */
#define DROPPED UINT32_MAX

/* OBLIGATION_FAILED, OBLIGATION_DONE, or an open obligation or set of cases, by the depth of its block. */
typedef uint32_t Rest;

/* The cases and sets after one number of steps. A case is its block's depth, its states and its Rest. A set
 * is its Reads and its cases. Under a limit on the score, a case of the first block has its CostState, times
 * the number of blocks, in place of its depth. */
typedef struct Layer {
    Interner cases, sets;
    Interner cheapest; /* from the states and the Rest of a case to a CostState */
} Layer;

enum { READS_WORDS = sizeof(Reads) / sizeof(uint32_t) };

/* One trace while a step is taken. */
typedef struct Member {
    WatchedTrace
        *watched; /* where a `knows` reads it: the product whose states and steps it has; else NULL */
    Step *moves;
    size_t first, count; /* the moves that the step in hand stands for, since its action is not read */
} Member;

typedef struct Block {
    Frame first, end; /* the timing, if there is one, has the frame after the last trace */
    Rest decisive;    /* a case that ends so settles the set */
    /* The set being made. */
    GArray *cases;
    Reads reads;
    bool settled;
    uint32_t serial;
    uint32_t *words; /* the case being made */
} Block;

typedef struct Sweep {
    const DeadlineQuery *query;
    const Problem *problem;
    Allowance *allowance;
    Progression *progression;
    LatenessPruner pruner;
    Timings *timings;
    RunningCosts *costs;  /* or NULL */
    CostState cost_state; /* of the first block's case in hand */
    Frame timing;         /* its frame */
    size_t shown_count;
    Block *blocks;
    size_t block_count;
    Member *members;
    Step *steps;        /* by frame: the step in hand */
    State *states;      /* by frame: the state of its machine at that step */
    const Step *letter; /* what the formula reads: those steps, or under a timing earlier ones */
    Time time;
    Layer now, next;
    GArray *serials; /* by case of `next`: the set that it was last put in */
    uint32_t last_serial;
    Symbol stay;
} Sweep;

static bool is_last(const Sweep *sweep, const Block *block) {
    return block + 1 == sweep->blocks + sweep->block_count;
}

static bool must_stop(const Sweep *sweep, const Block *block) {
    return block->settled || allowance_spent(sweep->allowance);
}

/* Of a case of that block. A timing may yet show any step of any trace. */
static Reads reads_of_rest(const Sweep *sweep, const Block *block, const Layer *layer, Rest rest) {
    if (sweep->timings) return (Reads){~(TraceSet)0, ~(TraceSet)0};
    if (is_last(sweep, block)) return progression_reads(sweep->progression, rest);
    Reads reads;
    memcpy(&reads, layer->sets.sequences[rest - FIRST_OPEN_OBLIGATION]->words, sizeof reads);
    return reads;
}

static bool counts_costs(const Sweep *sweep, const Block *block) {
    return sweep->costs && block == sweep->blocks;
}

static Reads reads_of(const Sweep *sweep, const Block *block, const Layer *layer, Rest rest) {
    const Reads reads = reads_of_rest(sweep, block, layer, rest);
    const Reads more = counts_costs(sweep, block) ? running_costs_reads(sweep->costs) : (Reads){0};
    return (Reads){reads.ever | more.ever, reads.actions | more.actions};
}

static void begin_set(Sweep *sweep, Block *block) {
    g_array_set_size(block->cases, READS_WORDS);
    block->reads = (Reads){0};
    block->settled = false;
    block->serial = ++sweep->last_serial;
}

static Rest end_set(Sweep *sweep, Block *block) {
    const size_t count = block->cases->len - READS_WORDS;
    if (block->settled) return block->decisive;
    if (!count) return block->decisive == OBLIGATION_DONE ? OBLIGATION_FAILED : OBLIGATION_DONE;
    uint32_t *words = (uint32_t *)block->cases->data;
    memcpy(words, &block->reads, sizeof block->reads);
    /* Only an inner set is compared with others. */
    if (block > sweep->blocks &&
        allowance_take(sweep->allowance, count * g_bit_storage(count) * SORT_NANOSECONDS))
        qsort(words + READS_WORDS, count, sizeof *words, compare_uint32);
    return interner_add(&sweep->next.sets, words, block->cases->len) + FIRST_OPEN_OBLIGATION;
}

static void add_case(Sweep *sweep, Block *block) {
    const size_t length = 2 + block->end - block->first;
    allowance_take(sweep->allowance, CASE_NANOSECONDS + length * MEMBER_NANOSECONDS / 2);
    const uint32_t number = interner_add(&sweep->next.cases, block->words, length);
    if (number == sweep->serials->len) g_array_append_vals(sweep->serials, &(uint32_t){0}, 1);
    uint32_t *serial = &g_array_index(sweep->serials, uint32_t, number);
    if (*serial != block->serial) g_array_append_val(block->cases, number);
    *serial = block->serial;
}

/* Adds a case for each way in which the traces from `frame` on may arrive. */
static void add_arrivals(Sweep *sweep, Block *block, Frame frame, TraceSet read) {
    if (frame == block->end) {
        add_case(sweep, block);
        return;
    }
    const Machine *machine = frame == sweep->timing ? NULL : sweep->problem->machines[frame];
    const Member *member = &sweep->members[frame];
    uint32_t *state = &block->words[1 + frame - block->first];
    const bool dropped = !(read & trace_set_of(frame));
    for (size_t i = 0; i < (dropped ? 1 : member->count) && !must_stop(sweep, block); i++) {
        if (dropped)
            *state = DROPPED;
        else if (!machine)
            *state = timings_successor(sweep->timings, i);
        else
            *state = member->moves[member->first + i].to;
        add_arrivals(sweep, block, frame + 1, read);
    }
}

static void add_cases(Sweep *sweep, Block *block, Rest rest) {
    block->settled |= rest == block->decisive;
    if (!obligation_is_open(rest)) return;
    const Reads reads = reads_of(sweep, block, &sweep->next, rest);
    block->reads.ever |= reads.ever;
    block->reads.actions |= reads.actions;
    block->words[1 + block->end - block->first] = rest;
    add_arrivals(sweep, block, block->first, reads.ever);
}

static Value read_variable(const void *context, VariableId variable, Frame frame) {
    const Sweep *sweep = context;
    WatchedTrace *watched = sweep->members[frame].watched;
    if (watched) return watched_trace_value(watched, variable, sweep->letter[frame]);
    return machine_value(sweep->problem->machines[frame], variable, sweep->letter[frame]);
}

static bool state_holds(const void *sweep, const Expr *state) {
    return expr_evaluate(state, read_variable, sweep);
}

static Obligation progress(Sweep *sweep, Obligation obligation) {
    const Obligation next = progression_step(sweep->progression, obligation, state_holds, sweep);
    const Time steps_left = sweep->query->deadline - sweep->time;
    return obligation_is_open(next) && !sweep->costs &&
                   progression_sure_within(sweep->progression, next) <= steps_left
               ? OBLIGATION_DONE
               : next;
}

static Rest step_obligation(Sweep *sweep, Obligation obligation) {
    const Obligation next = progress(sweep, obligation);
    if (sweep->time > 0 || !obligation_is_open(next) || sweep->timings || sweep->costs) return next;
    const Part body = {.formula = sweep->problem->spec->body};
    const Obligation pruned =
        progression_begin_pruned(sweep->progression, body, prune_late_part, &sweep->pruner);
    return obligation_is_open(pruned) ? progress(sweep, pruned) : pruned;
}

static const Trace *shown_trace(const Sweep *sweep, Frame frame) {
    return frame < sweep->shown_count ? result_trace(sweep->query->shown, frame) : NULL;
}

static size_t list_machine_moves(Sweep *sweep, Frame frame, State state, Step *moves) {
    sweep->states[frame] = state;
    const Trace *shown = shown_trace(sweep, frame);
    if (shown && (size_t)sweep->time < shown->length) {
        moves[0] = shown->steps[sweep->time];
        return 1;
    }
    const size_t count = machine_moves(sweep->problem->machines[frame], state, moves);
    allowance_take(sweep->allowance, count * MEMBER_NANOSECONDS);
    if (!shown || sweep->query->goes_on_freely) return count;
    steps_keep_waiting(moves, count, sweep->stay);
    return 1;
}

/* Leaves the steps that the trace may take in its member's `moves`. */
static size_t list_moves(Sweep *sweep, Frame frame, State state) {
    WatchedTrace *watched = sweep->members[frame].watched;
    Step *moves = sweep->members[frame].moves;
    if (!watched) return list_machine_moves(sweep, frame, state, moves);
    const size_t count = list_machine_moves(sweep, frame, watched_trace_machine_state(watched, state), moves);
    for (size_t i = 0; i < count; i++) moves[i] = watched_trace_step(watched, state, moves[i]);
    return count;
}

static Rest step_set(Sweep *sweep, Block *block, Rest set);

/* False if the step in hand makes the plan too dear. */
static bool pay_for_step(Sweep *sweep, Block *block) {
    if (!counts_costs(sweep, block)) return true;
    const CostState next =
        running_costs_step(sweep->costs, sweep->cost_state, sweep->time, read_variable, sweep);
    block->words[0] = next * (uint32_t)sweep->block_count;
    return next != TOO_DEAR;
}

/* Tries each step of the traces from `frame` on. `states` are those of the case, and end with its Rest. */
static void step_case(Sweep *sweep, Block *block, const uint32_t *states, Frame frame, TraceSet acting) {
    const uint32_t state = states[frame - block->first];
    if (frame == block->end) {
        if (pay_for_step(sweep, block))
            add_cases(sweep, block,
                      is_last(sweep, block) ? step_obligation(sweep, state)
                                            : step_set(sweep, block + 1, state));
        return;
    }
    Member *member = &sweep->members[frame];
    if (frame == sweep->timing) {
        sweep->letter = timings_step(sweep->timings, state, sweep->steps, sweep->time, &member->count);
        step_case(sweep, block, states, frame + 1, acting);
        return;
    }
    const size_t count = state == DROPPED ? 1 : list_moves(sweep, frame, state);
    member->count = acting & trace_set_of(frame) ? 1 : count;
    for (member->first = 0; member->first < count && !must_stop(sweep, block);
         member->first += member->count) {
        sweep->steps[frame] = member->moves[member->first];
        step_case(sweep, block, states, frame + 1, acting);
    }
}

static CostState cost_state_of(const Sweep *sweep, const Sequence *words) {
    return words->words[0] / sweep->block_count;
}

/* Of the cases so far that differ from this one in their costs alone, one that no other was seen to dominate.
 */
static CostState cheapest_like(Sweep *sweep, const Sequence *words) {
    const CostState own = cost_state_of(sweep, words);
    CostState *cheapest;
    allowance_take(sweep->allowance, CASE_NANOSECONDS);
    if (!interner_recall(&sweep->now.cheapest, words->words + 1, words->length - 1, &cheapest) ||
        running_costs_dominate(sweep->costs, own, *cheapest))
        *cheapest = own;
    return *cheapest;
}

/* Makes its costs those in hand. False if another case dominates it. */
static bool take_up_costs(Sweep *sweep, const Sequence *words) {
    const CostState cheapest = cheapest_like(sweep, words);
    sweep->cost_state = cost_state_of(sweep, words);
    return cheapest == sweep->cost_state ||
           !running_costs_dominate(sweep->costs, cheapest, sweep->cost_state);
}

static Rest step_set(Sweep *sweep, Block *block, Rest set) {
    const Sequence *cases = sweep->now.sets.sequences[set - FIRST_OPEN_OBLIGATION];
    for (size_t i = READS_WORDS; counts_costs(sweep, block) && i < cases->length; i++)
        cheapest_like(sweep, sweep->now.cases.sequences[cases->words[i]]);
    begin_set(sweep, block);
    for (size_t i = READS_WORDS; i < cases->length && !must_stop(sweep, block); i++) {
        const Sequence *words = sweep->now.cases.sequences[cases->words[i]];
        const Reads reads = reads_of(sweep, block, &sweep->now, words->words[words->length - 1]);
        if (counts_costs(sweep, block) && !take_up_costs(sweep, words)) continue;
        step_case(sweep, block, words->words + 1, block->first, reads.actions);
    }
    return end_set(sweep, block);
}

/* Each initial state is reached by a move of its own. */
static void offer_starts(Sweep *sweep, Frame frame) {
    Member *member = &sweep->members[frame];
    member->count = 1;
    if (frame == sweep->timing) return;
    const Machine *machine = sweep->problem->machines[frame];
    const Trace *shown = shown_trace(sweep, frame);
    if (!shown) member->count = machine->initial_count;
    member->moves = g_new0(Step, MAX(member->count, machine->most_moves));
    for (size_t i = 0; i < member->count; i++) {
        const State start = shown ? shown->steps[0].state : machine->initial[i];
        member->moves[i].to = member->watched ? watched_trace_start(member->watched, start) : start;
    }
}

static Rest first_set(Sweep *sweep) {
    Rest rest = progression_begin(sweep->progression, sweep->problem->spec->body);
    for (Block *block = sweep->blocks + sweep->block_count; block-- > sweep->blocks;) {
        for (Frame frame = block->first; frame < block->end; frame++) offer_starts(sweep, frame);
        begin_set(sweep, block);
        add_cases(sweep, block, rest);
        rest = end_set(sweep, block);
    }
    return rest;
}

static bool has_choices(const Sweep *sweep, Frame frame) {
    if (frame == sweep->timing || (sweep->costs && frame == 0)) return true;
    return !machine_has_one_run(sweep->problem->machines[frame]) &&
           (!shown_trace(sweep, frame) || sweep->query->goes_on_freely);
}

static Quantifier quantifier_of(const Sweep *sweep, Frame frame) {
    const Spec *spec = sweep->problem->spec;
    const bool is_timing = frame == sweep->timing;
    const Quantifier written = is_timing ? spec->timing.quantifier : spec->binders[frame].quantifier;
    const Result *shown = sweep->query->shown;
    const bool is_shown = is_timing ? shown && shown->advances : frame < sweep->shown_count;
    if (!is_shown || !sweep->query->goes_on_freely) return written;
    return written == EXISTS ? FORALL : EXISTS;
}

/* A trace with one run fits in a block of either kind. */
static void form_blocks(Sweep *sweep, size_t frame_count) {
    Block *block = sweep->blocks;
    bool has_kind = false;
    for (Frame frame = 0; frame < frame_count; block->end = ++frame) {
        if (!has_choices(sweep, frame)) continue;
        const Rest decisive = quantifier_of(sweep, frame) == EXISTS ? OBLIGATION_DONE : OBLIGATION_FAILED;
        if (has_kind && decisive != block->decisive) (++block)->first = frame;
        block->decisive = decisive;
        has_kind = true;
        sweep->pruner.free |= trace_set_of(frame);
    }
    sweep->block_count = (size_t)(block - sweep->blocks) + 1;
    for (uint32_t depth = 0; depth < sweep->block_count; depth++) {
        block = &sweep->blocks[depth];
        block->cases = g_array_new(false, false, sizeof(uint32_t));
        block->words = g_new(uint32_t, 2 + block->end - block->first);
        block->words[0] = depth;
    }
}

static void layer_init(Layer *layer) {
    layer->cases = interner_new(0);
    layer->sets = interner_new(0);
    layer->cheapest = interner_new(sizeof(CostState));
}

static void layer_clear(Layer *layer) {
    interner_clear(&layer->cases);
    interner_clear(&layer->sets);
    interner_clear(&layer->cheapest);
}

/* Whether the steps that are left would take more than the allowance, if each cost as much as the last.
 */
static bool is_out_of_reach(const Sweep *sweep, int64_t last_cost) {
    const Trace *shown = shown_trace(sweep, 0);
    const Time end = shown ? (Time)shown->length - 1 : sweep->query->deadline;
    return (end - sweep->time) * last_cost > sweep->allowance->nanoseconds;
}

static Rest run(Sweep *sweep) {
    Allowance *allowance = sweep->allowance;
    Rest rest = first_set(sweep);
    size_t growth = 0; /* steps since the cases last became fewer */
    for (; obligation_is_open(rest) && sweep->time <= sweep->query->deadline; sweep->time++) {
        const int64_t before = allowance->nanoseconds;
        if (!allowance_take(allowance, STEP_NANOSECONDS)) break;
        layer_clear(&sweep->now);
        sweep->now = sweep->next;
        layer_init(&sweep->next);
        g_array_set_size(sweep->serials, 0);
        rest = step_set(sweep, sweep->blocks, rest);
        growth = sweep->next.cases.count < sweep->now.cases.count ? 0 : growth + 1;
        if (growth >= STEADY_STEPS && obligation_is_open(rest) &&
            is_out_of_reach(sweep, before - allowance->nanoseconds))
            allowance_give_up(allowance);
    }
    return rest;
}

Decision quantifiers_decide(const DeadlineQuery *query, Allowance *allowance, Time *last) {
    const Problem *problem = query->problem;
    const Spec *spec = problem->spec;
    const size_t frame_count = spec->binder_count + spec->timing.present;
    g_autoptr(Progression) progression = progression_new(allowance);
    g_autoptr(Timings) timings = NULL;
    if (spec->timing.present) timings = timings_new(spec, query->shown, query->goes_on_freely, allowance);
    g_autoptr(GArray) serials = g_array_new(false, false, sizeof(uint32_t));
    g_autofree Block *blocks = g_new0(Block, frame_count);
    g_autofree Member *members = g_new0(Member, frame_count);
    g_autofree Step *steps = g_new0(Step, frame_count);
    g_autofree State *states = g_new0(State, frame_count);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) uses = spec_knowledge_uses(spec);
    for (Frame frame = 0; frame < spec->binder_count; frame++)
        members[frame].watched = watched_trace_new(arena, problem, frame, uses, allowance);
    Sweep sweep = {.query = query,
                   .problem = problem,
                   .allowance = allowance,
                   .progression = progression,
                   .pruner = {.problem = problem,
                              .deadline = query->deadline,
                              .seeks_done = query->expects_done,
                              .starts = states,
                              .progression = progression,
                              .allowance = allowance},
                   .timings = timings,
                   .timing = (Frame)spec->binder_count,
                   .shown_count = query->shown ? problem_leading_count(problem) : 0,
                   .blocks = blocks,
                   .members = members,
                   .steps = steps,
                   .states = states,
                   .letter = steps,
                   .serials = serials,
                   .stay = symbol_intern("stay")};
    if (query->limit) sweep.costs = running_costs_new(arena, spec, query->limit, progression, allowance);
    form_blocks(&sweep, frame_count);
    layer_init(&sweep.now);
    layer_init(&sweep.next);
    const Rest rest = run(&sweep);
    layer_clear(&sweep.now);
    layer_clear(&sweep.next);
    lateness_pruner_clear(&sweep.pruner);
    for (size_t i = 0; i < frame_count; i++) {
        g_free(members[i].moves);
        g_free(blocks[i].words);
        g_clear_pointer(&blocks[i].cases, g_array_unref);
    }
    *last = sweep.time - 1;
    if (allowance_spent(allowance)) return DECISION_OPEN;
    return rest == OBLIGATION_DONE ? DECISION_DONE : DECISION_NOT_DONE;
}
