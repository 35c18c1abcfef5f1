/* A growing array for the innermost loops, where the calls of GArray took a third of the time. */
#pragma once

#include <glib.h>

#define PILE(Type)                                                                                           \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        size_t count, room;                                                                                  \
    }

/* The address of `extra` new items at the end, for the caller to fill. The owner frees `items`. */
#define PILE_EXTEND(pile, extra)                                                                             \
    ((pile)->count += (extra),                                                                               \
     (pile)->count > (pile)->room                                                                            \
         ? (pile)->items =                                                                                   \
               g_realloc_n((pile)->items, (pile)->room = 2 * (pile)->count + 14, sizeof *(pile)->items)      \
         : NULL,                                                                                             \
     (pile)->items + (pile)->count - (extra))
#define PILE_PUSH(pile) PILE_EXTEND(pile, 1)
