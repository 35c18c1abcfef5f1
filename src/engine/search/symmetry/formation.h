/* Symmetry reduction under translation (after Emerson and Sistla, 1996). A formation is a node of the search
 * with its position taken out: the offsets of all the traces, inner cases included, from one of them, the
 * anchor, and what is left of the formula. What a joint move does to it depends only on what its members see,
 * so that is worked out once for all cells, exactly. It pays when traces keep together and the formula counts
 * no time. */
#pragma once

#include "engine/search/belief.h"
#include "engine/search/symmetry/cell_classes.h"

typedef struct Formation Formation;
typedef struct LocalView LocalView;

/* A joint move of the leading traces. */
typedef struct FormationMove {
    uint64_t exits;  /* what it needs: a byte for each leading member */
    Formation *to;   /* NULL until it is first made */
    int32_t shift;   /* of the anchor */
    uint16_t choice; /* the members' moves, as digits */
    uint16_t moving; /* how many do not wait */
} FormationMove;

/* A formation with what its members see. */
struct LocalView {
    Formation *formation;
    const uint32_t *key; /* the formation's id, and for each member its class and exits */
    uint32_t move_count; /* those found to fail are removed */
    FormationMove *moves;
};

typedef struct Member {
    const uint8_t *classes, *exits;
    State offset;         /* of its state from the anchor's cell */
    uint32_t exit_offset; /* likewise, in `exits` */
    uint8_t sees_exits;   /* a mask: 0 if walls only rule moves out, which the moves themselves check */
} Member;

/* A landmark that every way to be done has, in the form that is quickest to look up. `farthest` is below FAR.
 */
typedef struct OffsetLandmark {
    const Distance *distances;
    State offset;
    Time extra, farthest;
} OffsetLandmark;

/* A case with several ways to be done. */
typedef struct OffsetEstimate {
    const Estimate *estimate;
    const Step *offsets; /* by frame, in `to` */
} OffsetEstimate;

/* A move that leads to a formation. */
typedef struct IncomingMove {
    const LocalView *from;
    FormationMove move;
    struct IncomingMove *next;
} IncomingMove;

struct Formation {
    uint32_t id, member_count, leading_count, landmark_count, estimate_count;
    Time least;
    OffsetLandmark *landmarks;
    Member *members; /* the leading traces first */
    OffsetEstimate *estimates;
    LocalView *latest;
    IncomingMove *incoming;
    uint16_t **times; /* for offset_astar.c */
    /* One state of the search that has this form. */
    Cell anchor;
    const State *states;
    Belief belief;
};

typedef struct Formations {
    Arena *arena;
    BeliefSpace *space;
    const CellClasses *cells; /* by frame */
    Interner keys;            /* numbers the formations */
    GPtrArray *all;
    Interner views; /* a key -> LocalView */
    GArray *key;
    Formation failed, done;
    bool too_large; /* a formation had too many members, or there are too many formations */
} Formations;

/* NULL where they do not apply, or are not worth trying. It lives as long as the arena. */
Formations *formations_new(Arena *arena, const Query *query);

/* The form of the initial states in the joint move, which may be `failed`; and its anchor. */
Formation *formation_at_start(Formations *formations, Cell *anchor);
LocalView *formation_view(Formations *formations, Formation *formation, const uint32_t *key, Cell anchor);
/* Puts a move's steps, from that cell, in the joint move. */
void formation_stage(Formations *formations, const Formation *formation, Cell anchor, FormationMove move);
/* Finds out where it leads. */
void formation_try(Formations *formations, const LocalView *view, Cell anchor, FormationMove *move);

/* A lower bound, or FOREVER. */
static inline Time formation_steps_left(const Formation *formation, Cell anchor) {
    Time steps = formation->least;
    for (const OffsetLandmark *landmark = formation->landmarks;
         landmark < formation->landmarks + formation->landmark_count; landmark++) {
        const Distance distance = landmark->distances[(State)(anchor + landmark->offset)];
        if (distance > landmark->farthest) return FOREVER;
        steps = MAX(steps, distance + landmark->extra);
    }
    for (size_t i = 0; i < formation->estimate_count; i++) {
        const Time own =
            estimate_after(formation->estimates[i].estimate, formation->estimates[i].offsets, anchor).steps;
        steps = MAX(steps, own);
    }
    return steps;
}

enum { LARGEST_FORMATION = 64 };

/* The view at a cell, and the exits of the leading members. */
static inline LocalView *formation_view_at(Formations *formations, Formation *formation, Cell anchor,
                                           uint64_t *exits) {
    uint32_t key[1 + LARGEST_FORMATION];
    const uint32_t *before = formation->latest->key;
    uint32_t change = 0;
    *exits = 0;
    for (size_t i = 0; i < formation->member_count; i++) {
        const Member *member = &formation->members[i];
        const uint8_t open = member->exits[(Cell)(anchor + member->exit_offset)];
        if (i < formation->leading_count) *exits |= (uint64_t)open << 8 * i;
        key[1 + i] = member->classes[(State)(anchor + member->offset)] << 8 | (open & member->sees_exits);
        change |= key[1 + i] ^ before[1 + i];
    }
    if (!change && formation->latest->formation) return formation->latest;
    key[0] = formation->id;
    return formation->latest = formation_view(formations, formation, key, anchor);
}
