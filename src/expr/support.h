/* The support of an expression or a formula: the frames that it reads. Each gets its own when it is made. */
#pragma once

#include "base/arena.h"
#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

/* Which trace a variable is read in: its index in the prefix. In a step relation, 0 is this state and 1 the
 * next. */
typedef uint32_t Frame;

/* A bit for each frame. The last stands for all frames from there on, so a set may be too large. */
typedef uint64_t FrameSet;
enum { EXACT_FRAMES = 63 };
static inline FrameSet frame_set_of(Frame frame) { return (FrameSet)1 << MIN(frame, EXACT_FRAMES); }
static inline bool frame_set_is_only(FrameSet frames, Frame frame) {
    return frame < EXACT_FRAMES && frames == frame_set_of(frame);
}
/* The least, or EXACT_FRAMES if there is none below that. */
static inline Frame frame_set_first(FrameSet frames) {
    return (Frame)__builtin_ctzll(frames | frame_set_of(EXACT_FRAMES));
}

/* Those below EXACT_FRAMES, in rising order. */
#define FOR_EACH_FRAME(frame, frames)                                                                        \
    for (Frame frame = frame_set_first(frames); frame < EXACT_FRAMES;                                        \
         frame = frame_set_first((frames) & ~(frame_set_of(frame + 1) - 1)))

typedef struct Support {
    uint32_t count;
    const Frame *frames; /* exactly, in rising order */
    FrameSet set;
    FrameSet acting; /* those of which it reads more than the state: the move, or what is known */
} Support;

bool support_has(const Support *support, Frame frame);
static inline bool support_is_only(const Support *support, Frame frame) {
    return support->count == 1 && support->frames[0] == frame;
}

/* For the pools that make expressions and formulas. */
const Support *support_of_frame(Arena *arena, Frame frame, bool acting);

/* All zeros is the empty union. */
typedef struct SupportUnion {
    const Support *widest;
    VECTOR(Frame) others; /* the frames that it lacks */
    FrameSet acting;
} SupportUnion;

void support_union_add(SupportUnion *parts, const Support *part);
/* It may be one of the parts. */
const Support *support_union_finish(SupportUnion *parts, Arena *arena, bool all_acting);
static inline void support_union_clear(SupportUnion *parts) { vector_clear(&parts->others); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SupportUnion, support_union_clear)
