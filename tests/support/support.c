#include "support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static char *folder;
static GStringChunk *paths;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place) {
    return remove(path);
}

static void remove_scratch(void) { nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

const char *scratch_path(const char *name) {
    if (!folder) {
        folder = g_dir_make_tmp("hypertwtl-XXXXXX", NULL);
        assert_non_null(folder);
        paths = g_string_chunk_new(1024);
        atexit(remove_scratch);
    }
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_string_chunk_insert_const(paths, path);
}

const char *scratch_file(const char *name, const char *text) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

Run run_program(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *command = g_strconcat(PROGRAM_PATH " ", words, NULL);
    Run run = {0};
    int status;
    assert_true(g_spawn_command_line_sync(command, &run.out, &run.err, &status, NULL));
    if (!WIFEXITED(status) || strstr(run.err, "Sanitizer") || strstr(run.err, "runtime error"))
        fail_msg("%s crashed:\n%s", command, run.err);
    run.status = WEXITSTATUS(status);
    run.json = json_loads(run.out, 0, NULL);
    return run;
}

void run_clear(Run *run) {
    g_free(run->out);
    g_free(run->err);
    json_decref(run->json);
}

json_t *json_at(json_t *value, const char *path) {
    g_auto(GStrv) keys = g_strsplit(path, "/", 0);
    for (char **key = keys; *key; key++)
        value = json_is_array(value) ? json_array_get(value, strtoul(*key, NULL, 10))
                                     : json_object_get(value, *key);
    return value;
}

void assert_json(const Run *run, const char *path, const char *expected) {
    json_t *value = json_at(run->json, path);
    g_autofree char *text = value ? json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT) : NULL;
    if (g_strcmp0(text, expected) != 0)
        fail_msg("%s should be %s in\n%s%s", path, expected ? expected : "absent", run->out, run->err);
}

static void assert_described(json_t *value, const char *schema) {
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        g_autofree char *entry = g_strdup_printf("\"%s\": {", key);
        assert_contains(schema, entry);
        if (strcmp(key, "values") != 0 && strcmp(key, "evidence") != 0) assert_described(member, schema);
    }
    for (size_t i = 0; i < json_array_size(value); i++) assert_described(json_array_get(value, i), schema);
}

void assert_json_described(json_t *value, const char *schema_path) {
    g_autofree char *schema = NULL;
    assert_true(g_file_get_contents(schema_path, &schema, NULL, NULL));
    assert_described(value, schema);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part)) return;
    print_error("\"%s\" is not in:\n%s\n", part, text ? text : "(nothing)");
    _fail(file, line);
}
