#include "problem/opacity.h"

const char *const notion_names[NOTION_COUNT] = {"initial-state", "current-state", "K-step", "infinite-step",
                                                "strong"};

Knowledge notion_knowledge(const Spec *secret, Notion notion, int32_t k) {
    Knowledge knowledge = secret->knowledge[0];
    if (notion == NOTION_INITIAL || notion == NOTION_STRONG)
        knowledge.fact =
            expr_apply(formula_pool_exprs(secret->pool),
                       notion == NOTION_INITIAL ? EXPR_INITIALLY : EXPR_ONCE, &knowledge.fact, 1);
    knowledge.look_back = notion == NOTION_K_STEP ? k : notion == NOTION_INFINITE ? EVER : 0;
    return knowledge;
}

static Verdict worse(Verdict one, Verdict other) {
    return one == VERDICT_HOLDS || other == VERDICT_VIOLATED ? other : one;
}

Verdict table_verdict(const OpacityTable *table, const NotionChoice *notions) {
    Verdict verdict = VERDICT_HOLDS;
    for (Notion notion = 0; notion < NOTION_COUNT; notion++)
        if (notions->has[notion]) verdict = worse(verdict, table->rows[notion].verdict);
    return verdict;
}

bool table_is_checked(const OpacityTable *table, const NotionChoice *notions) {
    bool has_checked_leak = false, all_are_checked = true;
    for (Notion notion = 0; notion < NOTION_COUNT; notion++) {
        const NotionRow *row = &table->rows[notion];
        if (!notions->has[notion]) continue;
        has_checked_leak |= row->is_checked && row->verdict == VERDICT_VIOLATED;
        all_are_checked &= row->is_checked;
    }
    return has_checked_leak || all_are_checked;
}

Verdict opacity_verdict(const OpacityAnswer *answer) {
    Verdict verdict = answer->table_count ? VERDICT_HOLDS : VERDICT_UNKNOWN;
    for (size_t i = 0; i < answer->table_count; i++)
        verdict = worse(verdict, table_verdict(&answer->tables[i], &answer->notions));
    return verdict;
}

static bool table_is_final(const OpacityTable *table, const NotionChoice *notions) {
    for (Notion notion = 0; notion < NOTION_COUNT; notion++)
        if (notions->has[notion] && table->rows[notion].verdict == VERDICT_UNKNOWN) return false;
    return !notions->has[NOTION_K_STEP] || table_has_greatest_k(table);
}

static bool cameras_are_final(const CameraAnswer *cameras) {
    return least_set_is_settled(&cameras->exposing) && least_set_is_settled(&cameras->protecting);
}

bool opacity_is_final(const OpacityAnswer *answer) {
    for (size_t i = 0; i < answer->table_count; i++)
        if (!table_is_final(&answer->tables[i], &answer->notions)) return false;
    for (size_t i = 0; i < answer->camera_count; i++)
        if (!cameras_are_final(&answer->cameras[i])) return false;
    return answer->table_count;
}

const char *opacity_word(Verdict verdict) {
    static const char *const words[] = {
        [VERDICT_UNKNOWN] = "unknown", [VERDICT_HOLDS] = "opaque", [VERDICT_VIOLATED] = "leaks"};
    return words[verdict];
}
