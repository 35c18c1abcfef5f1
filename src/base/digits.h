/* Integers as text without printf, for plans of millions of steps. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { NUMBER_SIZE = 21 };

/* Returns the end of what it wrote, which has no NUL. */
static inline char *spell_number(char *to, int64_t number) {
    char digits[NUMBER_SIZE];
    size_t count = 0;
    if (number < 0) *to++ = '-';
    for (uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number; rest || !count; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count) *to++ = digits[--count];
    return to;
}
