/* How near one name is to another. */
#pragma once

#include <stddef.h>

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn one name into the other,
 * blind to letter case. It looks at the first 64 bytes of each. */
size_t edit_distance(const char *a, const char *b);
