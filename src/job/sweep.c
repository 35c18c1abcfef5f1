#include "job/sweep.h"

#include "base/limits.h"
#include <string.h>

typedef struct Interval {
    char *name;
    gint64 first, last;
    bool is_range;
} Interval;

static bool read_number(char *text, gint64 *number) {
    return g_ascii_string_to_signed(g_strstrip(text), 10, -G_MAXINT32, G_MAXINT32, number, NULL);
}

static bool read_interval(const char *define, Interval *interval, Diagnostics *diagnostics) {
    g_auto(GStrv) sides = g_strsplit(define, "=", 2);
    g_auto(GStrv) ends = g_strsplit(sides[0] && sides[1] ? sides[1] : "", "..", 2);
    if (!ends[0] || !read_number(ends[0], &interval->first) ||
        !read_number(ends[ends[1] != NULL], &interval->last))
        return diag_error(diagnostics, NO_SPAN,
                          "-D takes NAME=N or NAME=A..B, with whole numbers of up to nine digits, not '%s'",
                          define);
    if (interval->first > interval->last)
        return diag_error(diagnostics, NO_SPAN, "the range in -D %s is empty", define);
    interval->is_range = ends[1] != NULL;
    interval->name = g_strdup(g_strstrip(sides[0]));
    return true;
}

bool sweep_init(Sweep *sweep, const char *const *defines, Diagnostics *diagnostics) {
    *sweep = (Sweep){g_array_new(false, false, sizeof(Interval)),
                     g_array_new(false, false, sizeof(NamedNumber)), .count = 1};
    for (; defines && *defines; defines++) {
        Interval interval = {0};
        if (!read_interval(*defines, &interval, diagnostics)) return false;
        g_array_append_val(sweep->ranges, interval);
        for (size_t i = 0; i < sweep->values->len; i++)
            if (strcmp(g_array_index(sweep->values, NamedNumber, i).name, interval.name) == 0)
                return diag_error(diagnostics, NO_SPAN, "-D sets '%s' twice", interval.name);
        g_array_append_vals(sweep->values, (&(NamedNumber){interval.name, interval.first}), 1);
        sweep->has_range |= interval.is_range;
        if ((sweep->count *= (size_t)(interval.last - interval.first + 1)) > LIMIT_SWEEP)
            return diag_error(diagnostics, NO_SPAN,
                              "the ranges of -D give more than the limit of %d properties", LIMIT_SWEEP);
    }
    return true;
}

bool sweep_next(Sweep *sweep) {
    for (size_t i = sweep->ranges->len; i-- > 0;) {
        const Interval *interval = &g_array_index(sweep->ranges, Interval, i);
        int64_t *value = &g_array_index(sweep->values, NamedNumber, i).value;
        if (++*value <= interval->last) return true;
        *value = interval->first;
    }
    return false;
}

char *sweep_label(const Sweep *sweep) {
    GString *label = g_string_new(NULL);
    for (size_t i = 0; i < sweep->ranges->len; i++) {
        const NamedNumber *value = &g_array_index(sweep->values, NamedNumber, i);
        if (g_array_index(sweep->ranges, Interval, i).is_range)
            g_string_append_printf(label, "%s%s=%" G_GINT64_FORMAT, label->len ? ", " : "", value->name,
                                   value->value);
    }
    return g_string_free(label, false);
}

void sweep_clear(Sweep *sweep) {
    if (!sweep->ranges) return;
    for (size_t i = 0; i < sweep->ranges->len; i++) g_free(g_array_index(sweep->ranges, Interval, i).name);
    g_array_unref(sweep->ranges);
    g_array_unref(sweep->values);
}
