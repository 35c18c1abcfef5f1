/* Runs Graphviz's `dot`. As a program it costs nothing in the runs that draw no graph. */
#include "report/figure/diagram/diagram.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

bool graphviz_check(Diagnostics *diagnostics) {
    g_autofree char *program = g_find_program_in_path("dot");
    return program || diag_error(diagnostics, NO_SPAN,
                                 "drawing a graph needs the program 'dot', from the package graphviz; "
                                 "a timeline (--panels timeline) and a .dot file do not");
}

/* The child ends when we do. It has its own process group, so that Ctrl-C is not taken for its failure. */
static void prepare_child(void *input) {
    dup2(fileno(input), STDIN_FILENO);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static json_t *run_dot(FILE *input, Flow flow, GError **error) {
    static const char *const flows[] = {"-Grankdir=LR", "-Grankdir=TB", "-Kneato -Goverlap=false -Elen=0.8"};
    g_autofree char *command = g_strdup_printf(
        "dot -Tjson %s -Gnodesep=0.2 -Granksep=0.3 -Gnslimit=20 -Glabeljust=l -Nmargin=0.05 "
        "-Gcolor=gray80 -Ncolor=gray35 -Ecolor=gray50 -Gfontsize=%d -Nfontsize=%d -Efontsize=%d "
        "-Gfontname='" TYPE_FAMILY "' -Nfontname='" TYPE_FAMILY "' -Efontname='" TYPE_FAMILY "'",
        flows[flow], DOT_EM, DOT_EM, DOT_EM);
    g_autofree char *out = NULL;
    g_autofree char *complaint = NULL;
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, error) ||
        !g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH, prepare_child, input, &out, &complaint, NULL,
                      error))
        return NULL;
    json_t *layout = json_loads(out, 0, NULL);
    if (!layout) g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "%s", g_strstrip(complaint));
    return layout;
}

json_t *graphviz_lay_out(const char *dot, Flow flow, Diagnostics *diagnostics) {
    if (!graphviz_check(diagnostics)) return NULL;
    g_autoptr(GError) error = NULL;
    json_t *layout = NULL;
    FILE *input = fdopen(memfd_create("graph", MFD_CLOEXEC), "w+"); /* it has no name to leave behind */
    if (input && fputs(dot, input) != EOF && fflush(input) == 0 && fseek(input, 0, SEEK_SET) == 0)
        layout = run_dot(input, flow, &error);
    if (!layout)
        diag_error(diagnostics, NO_SPAN, "Graphviz could not lay the graph out: %s",
                   error ? error->message : g_strerror(errno));
    if (input) fclose(input);
    return layout;
}
