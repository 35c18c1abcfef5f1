/* Runs Graphviz's `dot`. As a program it costs nothing in the runs that draw no graph. */
#include "report/figure/diagram/diagram.h"

#include <glib/gstdio.h>

bool graphviz_check(Diagnostics *diagnostics) {
    g_autofree char *program = g_find_program_in_path("dot");
    return program || diag_error(diagnostics, NO_SPAN,
                                 "drawing a graph needs the program 'dot', from the package graphviz; "
                                 "a timeline (--panels timeline) and a .dot file do not");
}

static json_t *run_dot(char *path, bool sideways, GError **error) {
    G_STATIC_ASSERT(DOT_EM == 20);
    char *arguments[] = {"dot",
                         "-Tjson",
                         sideways ? "-Grankdir=LR" : "-Grankdir=TB",
                         "-Gfontname=DejaVu Sans",
                         "-Nfontname=DejaVu Sans",
                         "-Efontname=DejaVu Sans",
                         "-Gfontsize=20",
                         "-Nfontsize=20",
                         "-Efontsize=20",
                         "-Nmargin=0.05",
                         "-Gcolor=gray80",
                         "-Ncolor=gray35",
                         "-Ecolor=gray50",
                         "-Glabeljust=l",
                         "-Gnodesep=0.2",
                         "-Granksep=0.3",
                         "-Gnslimit=20",
                         path,
                         NULL};
    g_autofree char *out = NULL;
    g_autofree char *complaint = NULL;
    if (!g_spawn_sync(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &complaint, NULL, error))
        return NULL;
    json_t *layout = json_loads(out, 0, NULL);
    if (!layout) g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "%s", g_strstrip(complaint));
    return layout;
}

json_t *graphviz_lay_out(const char *dot, bool sideways, Diagnostics *diagnostics) {
    if (!graphviz_check(diagnostics)) return NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = NULL;
    json_t *layout = NULL;
    const int file = g_file_open_tmp("hypertwtl-XXXXXX.dot", &path, &error);
    if (file >= 0) {
        g_close(file, NULL);
        if (g_file_set_contents_full(path, dot, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error))
            layout = run_dot(path, sideways, &error);
        g_unlink(path);
    }
    if (!layout) diag_error(diagnostics, NO_SPAN, "Graphviz could not lay the graph out: %s", error->message);
    return layout;
}
