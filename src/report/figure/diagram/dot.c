/* Sizes and fonts are not set here: they come from whoever lays the graph out. */
#include "report/figure/diagram/dot.h"

enum { MOST_ITEMS = 3 };

GString *dot_open(void) {
    return g_string_new("digraph {\n"
                        "  node [shape=box, style=\"rounded,filled\", fillcolor=white, color=gray35,\n"
                        "        width=0.4, height=0.3, margin=\"0.13,0.06\"];\n"
                        "  edge [color=gray50, arrowsize=0.9];\n");
}

/* In a label a backslash starts an escape, and an ampersand an entity. */
void dot_append_text(GString *label, const char *text) {
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') g_string_append_c(label, '\\');
        g_string_append_c(label, g_ascii_iscntrl(*text) ? ' ' : *text);
        if (*text == '&') g_string_append(label, "amp;");
    }
}

void dot_list_add(DotList *list, const char *item) {
    if (++list->count > MOST_ITEMS + 1) return;
    if (list->count > 1) g_string_append(list->label, list->separator);
    dot_append_text(list->label, list->count > MOST_ITEMS ? "…" : item);
}
