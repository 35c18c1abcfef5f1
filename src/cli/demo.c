#include "cli/demo.h"

#include "base/output.h"
#include <errno.h>

bool demo_write(const char *folder, GString *out, Diagnostics *diagnostics) {
    size_t written = 0, kept = 0;
    for (const Example *example = examples; example->path; example++) {
        g_autofree char *path = g_build_filename(folder, example->path, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            kept++;
            continue;
        }
        if (g_mkdir_with_parents(parent, 0777) != 0)
            return diag_error(diagnostics, NO_SPAN, "cannot make '%s': %s", parent, g_strerror(errno));
        if (!output_write(path, example->start, (size_t)(example->end - example->start), diagnostics))
            return false;
        written++;
    }
    g_autofree char *quoted = g_shell_quote(folder);
    g_string_append_printf(out, "Wrote %zu examples", written);
    if (kept) g_string_append_printf(out, ", and left %zu files that were already there", kept);
    g_string_append_printf(out,
                           ". Try:\n  cd %s\n  hypertwtl synth models/initial-opacity-holds.yaml "
                           "formulas/initial-opacity.htwtl --plot plan.png\n",
                           quoted);
    return true;
}
