/* The least size only rises, so one SAT solver serves for as long as a size is enough. */
#include "analysis/opacity/hitting_set.h"

#include "engine/sat/sat.h"

typedef struct Members {
    size_t count;
    uint32_t numbers[];
} Members;

struct HittingSets {
    Arena *arena;
    size_t count;
    Work *work;
    GPtrArray *sets; /* Members, the small ones first */
    size_t size;     /* no hitting set is smaller */

    /* Asks for one of that size. Number n is its variable n + 1. */
    Arena *solver_arena;
    SatSolver *sat; /* or NULL */
};

static void drop_solver(void *context) {
    HittingSets *family = context;
    g_clear_pointer(&family->solver_arena, arena_free);
    family->sat = NULL;
}

HittingSets *hitting_sets_new(Arena *arena, size_t count, Work *work) {
    HittingSets *family = ARENA_NEW(arena, HittingSets, 1);
    *family = (HittingSets){.arena = arena, .count = count, .work = work, .sets = arena_pointers(arena)};
    return arena_adopt(arena, family, drop_solver);
}

static const Members *set_at(const HittingSets *family, size_t index) { return family->sets->pdata[index]; }

static bool meets(const Members *members, const bool *set) {
    for (size_t i = 0; i < members->count; i++)
        if (set[members->numbers[i]]) return true;
    return false;
}

static void require_hit(SatSolver *sat, const Members *members) {
    for (size_t i = 0; i < members->count; i++) sat_add_literal(sat, (SatLiteral)members->numbers[i] + 1);
    sat_end_clause(sat);
}

void hitting_sets_add(HittingSets *family, const bool *set) {
    Members *members = arena_alloc(family->arena, sizeof(Members) + family->count * sizeof(uint32_t));
    for (uint32_t number = 0; number < family->count; number++)
        if (set[number]) members->numbers[members->count++] = number;
    guint place = family->sets->len;
    while (place > 0 && set_at(family, place - 1)->count > members->count) place--;
    g_ptr_array_insert(family->sets, (gint)place, members);
    if (family->sat) require_hit(family->sat, members);
}

bool hitting_sets_accept(const HittingSets *family, const bool *set) {
    for (size_t i = 0; i < family->sets->len; i++)
        if (!meets(set_at(family, i), set)) return false;
    return true;
}

/* Disjoint sets need a member each. That is the pigeonhole principle, which a SAT solver is slow to find. */
static size_t count_disjoint(const HittingSets *family) {
    g_autofree bool *taken = g_new0(bool, family->count);
    size_t disjoint = 0;
    for (size_t i = 0; i < family->sets->len; i++) {
        const Members *members = set_at(family, i);
        if (meets(members, taken)) continue;
        for (size_t k = 0; k < members->count; k++) taken[members->numbers[k]] = true;
        disjoint++;
    }
    return disjoint;
}

/* `one` and `other` imply `result`. A premise that is 0 is true, and such a result false. */
static void add_implication(SatSolver *sat, SatLiteral one, SatLiteral other, SatLiteral result) {
    sat_add_literal(sat, -one);
    if (other) sat_add_literal(sat, -other);
    if (result) sat_add_literal(sat, result);
    sat_end_clause(sat);
}

/* Sinz's sequential counter: `now + k` says that more than k of the variables so far are true. */
static void require_at_most(SatSolver *sat, SatLiteral count, SatLiteral most) {
    for (SatLiteral variable = 1, before = 0; variable <= count; variable++) {
        const SatLiteral now = sat_new_variables(sat, (size_t)most);
        add_implication(sat, variable, 0, most ? now : 0);
        for (SatLiteral k = 0; before && k < most; k++) {
            add_implication(sat, before + k, 0, now + k);
            add_implication(sat, before + k, variable, k + 1 < most ? now + k + 1 : 0);
        }
        before = now;
    }
}

static void start_solver(HittingSets *family) {
    family->solver_arena = arena_new();
    family->sat = sat_new(family->solver_arena, family->work);
    sat_new_variables(family->sat, family->count);
    require_at_most(family->sat, (SatLiteral)family->count, (SatLiteral)family->size);
    for (size_t i = 0; i < family->sets->len; i++) require_hit(family->sat, set_at(family, i));
}

Outcome hitting_sets_solve(HittingSets *family, bool *set) {
    if (family->sets->len && !set_at(family, 0)->count) return OUTCOME_NONE_EXISTS;
    Outcome outcome = OUTCOME_NONE_EXISTS;
    for (size_t size = MAX(family->size, count_disjoint(family)); outcome == OUTCOME_NONE_EXISTS; size++) {
        if (size > family->size) drop_solver(family);
        family->size = size;
        if (!family->sat) start_solver(family);
        outcome = sat_solve(family->sat, UNLIMITED);
    }
    for (size_t number = 0; outcome == OUTCOME_FOUND && number < family->count; number++)
        set[number] = sat_value(family->sat, (SatLiteral)number + 1);
    return outcome;
}

size_t hitting_sets_lower_bound(const HittingSets *family) { return family->size; }
