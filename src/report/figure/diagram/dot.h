/* What the writers of DOT share. */
#pragma once

#include <glib.h>

/* Opens a digraph, with the look of its nodes and edges. */
GString *dot_open(void);
/* Appends text to a quoted label so that it is shown as it is. */
void dot_append_text(GString *label, const char *text);

/* The items of a label, cut short after the first few. Start from `{label, separator}`. */
typedef struct DotList {
    GString *label;
    const char *separator;
    size_t count;
} DotList;

void dot_list_add(DotList *list, const char *item);
