#include "check/opacity.h"

#include "check/knowledge/known_run.h"

enum { STEP_NANOSECONDS = 40 }; /* to read the fact on the run itself */

/* The `knows` of one notion. */
typedef struct NotionReader {
    Arena *arena; /* or NULL: it has not been needed */
    Knowledge knowledge;
    KnowledgeAutomaton *automaton;
} NotionReader;

struct OpacityChecker {
    const Spec *secret;
    const Machine *world;
    const NotionChoice *notions;
    Allowance *allowance;
    NotionReader readers[NOTION_COUNT];
};

static void free_readers(void *context) {
    OpacityChecker *checker = context;
    for (Notion notion = 0; notion < NOTION_COUNT; notion++)
        g_clear_pointer(&checker->readers[notion].arena, arena_free);
}

OpacityChecker *opacity_checker_new(Arena *arena, const Spec *secret, const Machine *world,
                                    const NotionChoice *notions, Allowance *allowance) {
    const OpacityChecker checker = {
        .secret = secret, .world = world, .notions = notions, .allowance = allowance};
    return arena_adopt(arena, arena_copy(arena, &checker, sizeof checker), free_readers);
}

static const NotionReader *reader_of(OpacityChecker *checker, Notion notion, int32_t k) {
    NotionReader *reader = &checker->readers[notion];
    const Knowledge knowledge = notion_knowledge(checker->secret, notion, k);
    if (reader->arena && reader->knowledge.look_back == knowledge.look_back) return reader;
    g_clear_pointer(&reader->arena, arena_free);
    *reader = (NotionReader){.arena = arena_new(), .knowledge = knowledge};
    reader->automaton =
        knowledge_automaton_new(reader->arena, checker->world, &reader->knowledge, checker->allowance);
    return reader;
}

/* Whether the observer first knows at that step of the run or, if it is ABSENT, never. */
static Truth first_knows_at(OpacityChecker *checker, Notion notion, int32_t k, const Trace *run, Time first) {
    Trace beginning = *run;
    if (first != ABSENT) beginning.length = (size_t)first + 1;
    if (!allowance_take(checker->allowance, beginning.length * STEP_NANOSECONDS)) return TRUTH_UNKNOWN;
    const NotionReader *reader = reader_of(checker, notion, k);
    g_autoptr(Arena) arena = arena_new();
    KnownRun *known = known_run_new(arena, checker->world, &beginning, &reader->knowledge, reader->automaton,
                                    checker->allowance);
    for (Time step = 0; (size_t)step < beginning.length; step++) {
        const Truth knows = known_run_value(known, (size_t)step);
        if (knows == TRUTH_UNKNOWN) return TRUTH_UNKNOWN;
        if ((knows == TRUTH_TRUE) != (step == first)) return TRUTH_FALSE;
    }
    return TRUTH_TRUE;
}

/* What the observer knows by one notion it knows by each later one, but for initial-state. */
static bool follows_from_checked_leak(const OpacityTable *table, Notion notion) {
    const Disclosure *leak = &table->rows[notion].leak;
    const Notion first = notion == NOTION_STRONG ? NOTION_INITIAL : NOTION_CURRENT;
    for (const NotionRow *row = &table->rows[first]; row < &table->rows[notion]; row++)
        if (row->is_checked && row->leak.run == leak->run && row->leak.step == leak->step) return true;
    return false;
}

const char *check_leaks(OpacityChecker *checker, OpacityTable *table) {
    const NotionChoice *notions = checker->notions;
    for (Notion notion = 0; notion < NOTION_COUNT; notion++) {
        const Disclosure *leak = &table->rows[notion].leak;
        if (!notions->has[notion] || !leak->run) continue;
        const int32_t k = notions->k == ABSENT ? leak->lag : notions->k;
        const Truth truth = follows_from_checked_leak(table, notion)
                                ? TRUTH_TRUE
                                : first_knows_at(checker, notion, k, leak->run, leak->step);
        if (truth == TRUTH_FALSE) return "the observer does not learn the secret at the step of a leak";
        table->rows[notion].is_checked = truth == TRUTH_TRUE;
    }
    return NULL;
}

/* From strong opacity down: each claim implies those after it, but only the first implies initial-state. */
const char *check_opaque_rows(OpacityChecker *checker, const Trace *run, OpacityTable *table) {
    const NotionRow *strong = &table->rows[NOTION_STRONG];
    Truth truth = TRUTH_UNKNOWN;
    for (Notion notion = NOTION_COUNT; notion-- > 0;) {
        NotionRow *row = &table->rows[notion];
        const bool claims_some_k = notion == NOTION_K_STEP && table->k_holds != ABSENT;
        if (!checker->notions->has[notion] || (row->verdict != VERDICT_HOLDS && !claims_some_k)) continue;
        const bool is_implied = notion == NOTION_INITIAL
                                    ? strong->verdict == VERDICT_HOLDS && strong->is_checked
                                    : truth == TRUTH_TRUE;
        if (!is_implied) truth = first_knows_at(checker, notion, table->k_holds, run, ABSENT);
        if (truth == TRUTH_FALSE) return "a plan leaks what is said to be opaque";
        if (row->verdict == VERDICT_HOLDS) row->is_checked = truth == TRUTH_TRUE;
    }
    return NULL;
}
