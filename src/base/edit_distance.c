/* The optimal string alignment distance. */
#include "base/edit_distance.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_COMPARED = 64 };

static bool same_letter(char a, char b) { return g_ascii_tolower(a) == g_ascii_tolower(b); }

size_t edit_distance(const char *a, const char *b) {
    unsigned char cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    const size_t height = strnlen(a, LONGEST_COMPARED), width = strnlen(b, LONGEST_COMPARED);
    for (size_t j = 0; j <= width; j++) cost[0][j] = (unsigned char)j;
    for (size_t i = 1; i <= height; i++) {
        cost[i][0] = (unsigned char)i;
        for (size_t j = 1; j <= width; j++) {
            int least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            least = MIN(least, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)least;
        }
    }
    return cost[height][width];
}

static bool same_text(const char *a, const char *b) { return g_ascii_strcasecmp(a, b) == 0; }

Edit edit_between(const char *shorter, const char *longer) {
    size_t at = 0;
    while (shorter[at] && same_letter(shorter[at], longer[at])) at++;
    const char *a = shorter + at, *b = longer + at;
    if (!*b) return (Edit){EDIT_NONE, at};
    if (same_text(a, b + 1)) return (Edit){EDIT_INSERTION, at};
    if (*a && same_text(a + 1, b + 1)) return (Edit){EDIT_REPLACEMENT, at};
    const bool swapped = *a && same_letter(a[0], b[1]) && same_letter(a[1], b[0]) && same_text(a + 2, b + 2);
    return (Edit){swapped ? EDIT_SWAP : EDIT_SEVERAL, at};
}
