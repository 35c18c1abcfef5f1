/* How near one name is to another. */
#pragma once

#include <stddef.h>

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn one name into the other,
 * blind to letter case. It looks at the first 64 bytes of each. */
size_t edit_distance(const char *a, const char *b);

typedef enum EditKind { EDIT_NONE, EDIT_INSERTION, EDIT_REPLACEMENT, EDIT_SWAP, EDIT_SEVERAL } EditKind;

typedef struct Edit {
    EditKind kind;
    size_t at; /* the first byte that differs */
} Edit;

/* What turns `shorter` into `longer`, which may be as long, blind to letter case. It takes linear time. */
Edit edit_between(const char *shorter, const char *longer);
