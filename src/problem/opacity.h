/* The answer of the command `opacity`: all that its reports are made from, beside the model. docs/opacity.md
 * defines the notions. */
#pragma once

#include "problem/result.h"

typedef enum Notion {
    NOTION_INITIAL,
    NOTION_CURRENT,
    NOTION_K_STEP,
    NOTION_INFINITE,
    NOTION_STRONG,
    NOTION_COUNT,
} Notion;

/* "initial-state", and so on. */
extern const char *const notion_names[NOTION_COUNT];

typedef struct NotionChoice {
    bool has[NOTION_COUNT];
    int32_t k; /* the K to test, or ABSENT: K-step then stands for every K */
} NotionChoice;

/* Where the observer learns the secret on one run. */
typedef struct Disclosure {
    const Trace *run; /* NULL if there is no leak */
    Time step;
    int32_t lag;          /* how many steps ago the secret was true; without a clock, how many changes */
    Time revealed;        /* that step; without a clock, the first of that stretch */
    const char *observed; /* what is seen at `step`, as "camera = yard" */
} Disclosure;

typedef struct NotionRow {
    Verdict verdict;
    Disclosure leak; /* of K-step with no K to test: at the least K known to fail */
    bool is_checked; /* the checker has confirmed the verdict, and the step of a leak */
} NotionRow;

/* One observer, and one plan or else every run. */
typedef struct OpacityTable {
    const char *observer;
    const char *plan; /* or NULL */
    Time last_step;   /* of the plan */
    NotionRow rows[NOTION_COUNT];
    int32_t k_holds; /* the greatest K that is proved: ABSENT if none is, EVER if all are */
    int32_t k_fails; /* the least that is refuted, or EVER if none is */
    GPtrArray *notes;
} OpacityTable;

/* The search for a smallest set with some property. */
typedef struct LeastSet {
    const bool *members; /* of the smallest found, or NULL */
    size_t size;
    size_t lower_bound; /* no smaller set has the property */
    bool is_impossible; /* no set has it */
} LeastSet;

typedef struct CameraAnswer {
    const char *observer;
    Notion notion;
    const char *const *zones;
    size_t zone_count;
    LeastSet exposing;   /* the zones that leak the secret with the others off */
    LeastSet protecting; /* the zones that, switched off, keep it */
} CameraAnswer;

typedef struct OpacityAnswer {
    const char *secret;
    const char *agent; /* or NULL */
    NotionChoice notions;
    OpacityTable *tables; /* observer by observer */
    size_t table_count;
    CameraAnswer *cameras;
    size_t camera_count;
    const char *note;   /* a sentence on the observers, or NULL */
    const char *reason; /* why it is not final, or NULL */
} OpacityAnswer;

static inline bool notion_is_delayed(Notion notion) {
    return notion == NOTION_K_STEP || notion == NOTION_INFINITE;
}

static inline bool table_has_greatest_k(const OpacityTable *table) {
    return table->k_holds == EVER || table->k_holds + 1 == table->k_fails;
}

static inline bool least_set_is_settled(const LeastSet *set) {
    return set->is_impossible || (set->members && set->size == set->lower_bound);
}

/* What must never be known for that notion. `secret` comes from spec_of_secret, and only K-step reads `k`. */
Knowledge notion_knowledge(const Spec *secret, Notion notion, int32_t k);

/* Over the chosen notions. Violated goes before unknown, and unknown before holds. */
Verdict table_verdict(const OpacityTable *table, const NotionChoice *notions);
/* Whether the checker has confirmed that verdict. */
bool table_is_checked(const OpacityTable *table, const NotionChoice *notions);
Verdict opacity_verdict(const OpacityAnswer *answer);
/* Whether more work would leave it as it is. */
bool opacity_is_final(const OpacityAnswer *answer);
/* "opaque", "leaks" or "unknown". */
const char *opacity_word(Verdict verdict);
