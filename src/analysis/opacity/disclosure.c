#include "analysis/opacity/disclosure.h"

#include "analysis/observation.h"

/* Longer than any run. Unlike EVER, it makes an observer give the least lag. */
enum { WHOLE_RUN = EVER - 1 };

struct LeakFinder {
    Arena *arena;
    const Spec *secret;
    const Machine *world;
    NotionChoice notions;
    Result *store;
    const Budget *budget;
    KnowledgeText about;
    Observer *observers[NOTION_COUNT]; /* that of K-step also serves current-state and infinite-step */
};

Time first_known_step(Observer *observer, const Trace *run, const Budget *budget) {
    observer_restart(observer);
    for (Time step = 0; (size_t)step < run->length && !budget_stopped(budget); step++)
        if (observer_read(observer, run->machine, run->steps[step]) != NOT_KNOWN) return step;
    return ABSENT;
}

LeakFinder *leak_finder_new(Arena *arena, const Spec *secret, const Machine *world,
                            const NotionChoice *notions, Result *store, const Budget *budget) {
    LeakFinder *finder = ARENA_NEW(arena, LeakFinder, 1);
    *finder = (LeakFinder){.arena = arena,
                           .secret = secret,
                           .world = world,
                           .notions = *notions,
                           .store = store,
                           .budget = budget,
                           .about = knowledge_text(secret, &secret->knowledge[0], store)};
    return finder;
}

static bool looks_back(const NotionChoice *notions) {
    return notions->has[NOTION_K_STEP] || notions->has[NOTION_INFINITE];
}

static Observer *observer_for(LeakFinder *finder, Notion notion) {
    if (!finder->observers[notion]) {
        const Knowledge knowledge =
            notion_knowledge(finder->secret, notion, looks_back(&finder->notions) ? WHOLE_RUN : 0);
        finder->observers[notion] = observer_new(finder->arena, finder->world, &knowledge, finder->budget);
    }
    return finder->observers[notion];
}

/* For a notion with no look-back. */
static Disclosure find_first(LeakFinder *finder, Notion notion, const Trace *run) {
    const Time step = first_known_step(observer_for(finder, notion), run, finder->budget);
    return step == ABSENT ? (Disclosure){0} : (Disclosure){.run = run, .step = step};
}

/* Each time the lag is less than ever before, more notions fail. */
static void find_delayed(LeakFinder *finder, const Trace *run, Disclosures *found) {
    const NotionChoice *notions = &finder->notions;
    const bool seeks_least = notions->has[NOTION_CURRENT] || notions->has[NOTION_K_STEP];
    Observer *observer = observer_for(finder, NOTION_K_STEP);
    observer_restart(observer);
    for (Time step = 0; (size_t)step < run->length && !budget_stopped(finder->budget); step++) {
        const int32_t lag = observer_read(observer, run->machine, run->steps[step]);
        if (lag == NOT_KNOWN || lag >= found->least_lag) continue;
        const Disclosure leak = {.run = run, .step = step, .lag = lag};
        if (found->least_lag == EVER) found->of[NOTION_INFINITE] = leak;
        if (notions->k == ABSENT || (lag <= notions->k && notions->k < found->least_lag))
            found->of[NOTION_K_STEP] = leak;
        if (lag == 0) found->of[NOTION_CURRENT] = leak;
        found->least_lag = lag;
        if (lag == 0 || !seeks_least) return;
    }
}

bool find_disclosures(LeakFinder *finder, const Trace *run, Disclosures *found) {
    const NotionChoice *notions = &finder->notions;
    *found = (Disclosures){.least_lag = EVER};
    if (notions->has[NOTION_STRONG]) {
        found->of[NOTION_STRONG] = find_first(finder, NOTION_STRONG, run);
        if (!found->of[NOTION_STRONG].run)
            return !budget_stopped(finder->budget); /* it implies all the others */
    }
    if (notions->has[NOTION_INITIAL]) found->of[NOTION_INITIAL] = find_first(finder, NOTION_INITIAL, run);
    if (notions->has[NOTION_CURRENT] || looks_back(notions)) find_delayed(finder, run, found);
    const Knowledge *knowledge = &finder->secret->knowledge[0];
    for (Disclosure *leak = found->of; leak < found->of + NOTION_COUNT; leak++) {
        if (!leak->run) continue;
        leak->revealed = step_before_lag(knowledge, run, leak->step, leak->lag);
        leak->observed = observation_text(knowledge, &finder->about, run, leak->step, finder->store);
    }
    return !budget_stopped(finder->budget);
}
