/* A formation is a state of the search with its position taken out: the offsets of all the traces, inner
 * cases included, from one of them, the anchor, and what is left of the formula. What a joint move does to it
 * depends only on what its members see, so it is worked out once, and the search itself is a flood over
 * (formation, cell). That pays when traces keep together and the formula counts no time. */
#pragma once

#include "engine/search/inner.h"
#include "engine/search/views.h"

typedef struct Formation Formation;
typedef struct Situation Situation;

/* A joint move of the leading traces. */
typedef struct Turn {
    uint64_t exits;  /* what it needs: a byte for each leading member */
    Formation *to;   /* NULL until it is first made */
    int32_t shift;   /* of the anchor */
    uint16_t choice; /* the members' moves, as digits */
    uint16_t moving; /* how many do not wait */
} Turn;

/* A formation with what its members see. */
struct Situation {
    Formation *formation;
    const uint32_t *sight;
    uint32_t turn_count; /* those found to fail are removed */
    Turn *turns;
};

typedef struct Member {
    const uint8_t *kinds, *exits;
    State offset;         /* of its state from the anchor's cell */
    uint32_t exit_offset; /* of its cell */
    uint8_t sees_exits;   /* a mask: 0 if walls only rule moves out, which the turns themselves check */
} Member;

/* An errand that every way to be done has, in the form that is quickest to look up. */
typedef struct Chore {
    const int32_t *distances;
    State offset;
    Time extra, farthest;
} Chore;

/* A case with several ways to be done. */
typedef struct Prospect {
    const Estimate *estimate;
    const State *offsets; /* by frame */
} Prospect;

/* A turn that leads to a formation. */
typedef struct Arrival {
    const Situation *from;
    Turn turn;
    struct Arrival *next;
} Arrival;

struct Formation {
    uint32_t id, member_count, leading_count, chore_count, prospect_count;
    Time least;
    Chore *chores;
    Member *members; /* the leading traces first */
    Prospect *prospects;
    Situation *latest;
    Arrival *arrivals;
    uint16_t **times; /* for the flood */
    /* One state of the search that has this form. */
    Cell anchor;
    const State *states;
    Rest rest;
};

typedef struct Formations {
    Inner *inner;
    Views views;
    Interner keys, sights;
    GPtrArray *all, *situations;
    GArray *key;
    Formation failed, done;
    bool overgrown; /* a formation had too many members */
} Formations;

/* NULL where they do not apply, or are not worth trying. */
Formations *formations_new(const Query *query);
void formations_free(Formations *formations);

/* The form of the initial states in the scene, which may be `failed`; and its anchor. */
Formation *formation_at_start(Formations *formations, Cell *anchor);
Situation *formation_meet(Formations *formations, Formation *formation, const uint32_t *sight, Cell anchor);
/* Puts a turn's steps, from that cell, in the scene. */
void formation_stage(Formations *formations, const Formation *formation, Cell anchor, Turn turn);
/* Finds out where it leads. */
void formation_try(Formations *formations, const Situation *situation, Cell anchor, Turn *turn);

/* A lower bound, or FOREVER. */
static inline Time formation_steps_left(const Formation *formation, Cell anchor) {
    Time steps = formation->least;
    for (const Chore *chore = formation->chores; chore < formation->chores + formation->chore_count;
         chore++) {
        const int32_t distance = chore->distances[(State)(anchor + chore->offset)];
        if (distance > chore->farthest) return FOREVER;
        steps = MAX(steps, distance + chore->extra);
    }
    for (size_t i = 0; i < formation->prospect_count; i++) {
        const Time own =
            estimate_at(formation->prospects[i].estimate, formation->prospects[i].offsets, anchor).steps;
        steps = MAX(steps, own);
    }
    return steps;
}

enum { MOST_MEMBERS = 64 };

/* The situation at a cell, and the exits of the leading members. */
static inline Situation *formation_at(Formations *formations, Formation *formation, Cell anchor,
                                      uint64_t *exits) {
    uint32_t sight[1 + MOST_MEMBERS];
    const uint32_t *before = formation->latest->sight;
    uint32_t change = 0;
    *exits = 0;
    for (size_t i = 0; i < formation->member_count; i++) {
        const Member *member = &formation->members[i];
        const uint8_t open = member->exits[(Cell)(anchor + member->exit_offset)];
        if (i < formation->leading_count) *exits |= (uint64_t)open << 8 * i;
        sight[1 + i] = member->kinds[(State)(anchor + member->offset)] << 8 | (open & member->sees_exits);
        change |= sight[1 + i] ^ before[1 + i];
    }
    if (!change && formation->latest->formation) return formation->latest;
    sight[0] = formation->id;
    return formation->latest = formation_meet(formations, formation, sight, anchor);
}
