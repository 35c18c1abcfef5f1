/* Runs Graphviz's `dot`. As a program it costs nothing in the runs that draw no graph. */
#include "report/figure/diagram/diagram.h"

#include <glib/gstdio.h>

bool graphviz_check(Diagnostics *diagnostics) {
    g_autofree char *program = g_find_program_in_path("dot");
    return program || diag_error(diagnostics, NO_SPAN,
                                 "drawing a graph needs the program 'dot', from the package graphviz; "
                                 "a timeline (--panels timeline) and a .dot file do not");
}

static json_t *run_dot(const char *path, Flow flow, GError **error) {
    static const char *const flows[] = {"-Grankdir=LR", "-Grankdir=TB", "-Kneato -Goverlap=false -Elen=0.8"};
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *command = g_strdup_printf(
        "dot -Tjson %s -Gnodesep=0.2 -Granksep=0.3 -Gnslimit=20 -Glabeljust=l -Nmargin=0.05 "
        "-Gcolor=gray80 -Ncolor=gray35 -Ecolor=gray50 -Gfontsize=%d -Nfontsize=%d -Efontsize=%d "
        "-Gfontname='" TYPE_FAMILY "' -Nfontname='" TYPE_FAMILY "' -Efontname='" TYPE_FAMILY "' %s",
        flows[flow], DOT_EM, DOT_EM, DOT_EM, quoted);
    g_autofree char *out = NULL;
    g_autofree char *complaint = NULL;
    if (!g_spawn_command_line_sync(command, &out, &complaint, NULL, error)) return NULL;
    json_t *layout = json_loads(out, 0, NULL);
    if (!layout) g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "%s", g_strstrip(complaint));
    return layout;
}

json_t *graphviz_lay_out(const char *dot, Flow flow, Diagnostics *diagnostics) {
    if (!graphviz_check(diagnostics)) return NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = NULL;
    json_t *layout = NULL;
    const int file = g_file_open_tmp("hypertwtl-XXXXXX.dot", &path, &error);
    if (file >= 0) {
        g_close(file, NULL);
        if (g_file_set_contents_full(path, dot, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error))
            layout = run_dot(path, flow, &error);
        g_unlink(path);
    }
    if (!layout) diag_error(diagnostics, NO_SPAN, "Graphviz could not lay the graph out: %s", error->message);
    return layout;
}
