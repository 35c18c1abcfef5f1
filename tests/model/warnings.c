#include "model/warnings.h"

#include "model/loading.h"

void assert_warnings(const char *name, const char *text, const char *expected) {
    g_auto(Diagnostics) diagnostics = {0};
    const char *path = scratch_file(name, text);
    g_autoptr(Model) model = model_read(&path, 1, &(ReadOptions){0}, &diagnostics);
    if (!model) fail_msg("%s", diagnostics.error);
    g_autoptr(GRegex) warning = g_regex_new(".*:(\\d+:\\d+): warning:(.*\n).*\n.*\n", 0, 0, NULL);
    g_autofree char *found = g_regex_replace(warning, diagnostics.warnings ? diagnostics.warnings->str : "",
                                             -1, 0, "\\1\\2", 0, NULL);
    assert_string_equal(found, expected);
}
