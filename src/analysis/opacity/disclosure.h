/* Where each notion of opacity fails on one run. */
#pragma once

#include "model/observer/observer.h"
#include "problem/opacity.h"

typedef struct Disclosures {
    Disclosure of[NOTION_COUNT]; /* the first on the run */
    int32_t least_lag;           /* the least K that fails, or EVER; sought only for K-step */
} Disclosures;

/* The observers that the chosen notions need, made when they are first used and kept for many runs. */
typedef struct LeakFinder LeakFinder;

/* It lives as long as the arena, and puts its text in `store`. */
LeakFinder *leak_finder_new(Arena *arena, const Spec *secret, const Machine *world,
                            const NotionChoice *notions, Result *store, const Budget *budget);
/* A notion that is not chosen may be left out. False if the budget has stopped. */
bool find_disclosures(LeakFinder *finder, const Trace *run, Disclosures *found);

/* The first step of the run at which the observer knows its fact. ABSENT if there is none, or once the budget
 * has stopped. */
Time first_known_step(Observer *observer, const Trace *run, const Budget *budget);
