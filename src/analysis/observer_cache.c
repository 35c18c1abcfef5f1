#include "analysis/observer_cache.h"

#include <string.h>

enum { MOST_KEPT = 6 };

typedef struct KeptObserver {
    Arena *arena; /* or NULL: the place is free */
    const Machine *world;
    Knowledge knowledge;
    Observer *observer;
} KeptObserver;

struct ObserverCache {
    const Budget *budget;
    ExprPool *pool; /* of the copies of all expressions, which `==` therefore compares */
    KeptObserver kept[MOST_KEPT];
    size_t oldest;
};

ObserverCache *observer_cache_new(const Budget *budget) {
    ObserverCache *cache = g_new0(ObserverCache, 1);
    cache->budget = budget;
    return cache;
}

void observer_cache_free(ObserverCache *cache) {
    if (!cache) return;
    for (size_t i = 0; i < MOST_KEPT; i++) g_clear_pointer(&cache->kept[i].arena, arena_free);
    g_clear_pointer(&cache->pool, expr_pool_free);
    g_free(cache);
}

static bool is_same_knowledge(const Knowledge *a, const Knowledge *b) {
    return a->fact == b->fact && a->look_back == b->look_back && a->is_clockless == b->is_clockless &&
           a->view_count == b->view_count && memcmp(a->view, b->view, a->view_count * sizeof *a->view) == 0;
}

static KeptObserver *find_or_make(ObserverCache *cache, const Machine *world, Knowledge knowledge) {
    for (KeptObserver *kept = cache->kept; kept < cache->kept + MOST_KEPT; kept++)
        if (kept->world == world && is_same_knowledge(&kept->knowledge, &knowledge)) return kept;
    KeptObserver *kept = &cache->kept[cache->oldest];
    cache->oldest = (cache->oldest + 1) % MOST_KEPT;
    g_clear_pointer(&kept->arena, arena_free);
    Arena *arena = arena_new();
    knowledge.view = arena_copy(arena, knowledge.view, knowledge.view_count * sizeof *knowledge.view);
    *kept = (KeptObserver){arena, world, knowledge, observer_new(arena, world, &knowledge, cache->budget)};
    return kept;
}

Observer *observer_cache_get(ObserverCache *cache, const Machine *world, const Knowledge *knowledge) {
    if (!cache->pool) cache->pool = expr_pool_new();
    g_autofree const Expr **view = g_new(const Expr *, knowledge->view_count);
    for (size_t i = 0; i < knowledge->view_count; i++) view[i] = expr_copy(cache->pool, knowledge->view[i]);
    Knowledge copy = *knowledge;
    copy.view = view;
    if (copy.fact) copy.fact = expr_copy(cache->pool, copy.fact);
    Observer *observer = find_or_make(cache, world, copy)->observer;
    observer_restart(observer);
    return observer;
}
