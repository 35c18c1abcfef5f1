/* What is left of the inner quantifiers and the body, once the leading traces have made some moves. */
#pragma once

#include "engine/search/estimate.h"
#include "engine/search/scene.h"

/* Equal numbers have equal futures. RESIDUAL_FAILED, RESIDUAL_DONE and RESIDUAL_NOW keep their meaning, and
 * no operation below is given one of them. */
typedef uint32_t Rest;

typedef struct RestFacts {
    FrameSet frames; /* the traces that it still speaks of */
    uint32_t shape;  /* only rests of one shape are compared */
    uint32_t size;   /* how many cases it has */
} RestFacts;

typedef struct Path {
    Residual end; /* RESIDUAL_DONE, or RESIDUAL_FAILED */
    Time done;
    const Rest *rests; /* before each step from 0 to `done` */
    const Step *moves; /* at each of them, for each leading trace */
} Path;

typedef struct Inner Inner;

typedef struct InnerOps {
    /* With the leading traces' initial states, or their move, in the scene. */
    Rest (*start)(Inner *inner);
    Rest (*step)(Inner *inner, Rest rest);
    /* With the leading traces' states in the scene. */
    Outlook (*outlook)(Inner *inner, Rest rest);
    RestFacts (*facts)(const Inner *inner, Rest rest);
    bool (*dominates)(const Inner *inner, Rest better, Rest worse);
    /* A rest that dominates both and has cases left, or RESIDUAL_FAILED. May be NULL. */
    Rest (*meet)(Inner *inner, Rest a, Rest b);
    /* Given the way to a rest that is settled, tells the solver what it knows of inner traces. May be NULL.
     */
    void (*conclude)(Inner *inner, const Path *path);
    void (*free)(Inner *inner);
} InnerOps;

struct Inner {
    const InnerOps *ops;
    Query query;
    Scene *scene;
    Estimator *estimator;
};

/* For any prefix: nested sets of cases, one by one. With no inner block, a Rest is a Residual. */
Inner *cases_new(const Query *query);
/* The cases of a rest of `cases_new` with one inner block: for each, its states and then its Residual. */
const uint32_t *cases_list(const Inner *inner, Rest rest, size_t *count);
/* That rest with `shift` added to its states. */
Rest cases_shifted(Inner *inner, Rest rest, State shift);

/* For one inner trace: a set of its states, as bits, for each residual. */
bool rows_apply(const Query *query);
Inner *rows_new(const Query *query);

static inline void inner_init(Inner *inner, const InnerOps *ops, const Query *query) {
    *inner = (Inner){ops, *query, scene_new(query->solver), estimator_new(query)};
}

static inline void inner_free(Inner *inner) {
    if (!inner) return;
    scene_free(inner->scene);
    estimator_free(inner->estimator);
    inner->ops->free(inner);
}
