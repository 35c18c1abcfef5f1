#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const char *path, int fault, Diagnostics *diagnostics) {
    return diag_error(diagnostics, NO_SPAN, "cannot write '%s': %s", path, g_strerror(fault));
}

static char *resolved(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : g_canonicalize_filename(path, NULL);
}

bool output_check(const char *path, Diagnostics *diagnostics) {
    for (size_t i = 0; diagnostics->inputs && i < diagnostics->inputs->len; i++)
        if (output_same_file(diagnostics->inputs->pdata[i], path))
            return diag_error(diagnostics, NO_SPAN, "'%s' is an input of this run, and is not overwritten",
                              path);
    struct stat status;
    if (stat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode)) return cannot_write(path, EISDIR, diagnostics);
        if (access(path, W_OK) != 0) return cannot_write(path, errno, diagnostics);
        if (!S_ISREG(status.st_mode)) return true;
    } else if (errno != ENOENT || !*path || g_str_has_suffix(path, "/")) {
        return cannot_write(path, errno, diagnostics);
    }
    g_autofree char *target = resolved(path);
    g_autofree char *folder = g_path_get_dirname(target);
    return access(folder, W_OK | X_OK) == 0 || cannot_write(path, errno, diagnostics);
}

/* Closes the file, and returns 0 or the errno. */
static int fill(FILE *file, const void *bytes, size_t length) {
    if (!file) return errno;
    const int fault = fwrite(bytes, 1, length, file) == length ? 0 : errno;
    return fclose(file) == 0 || fault ? fault : errno;
}

static int replace(const char *path, const struct stat *old, const void *bytes, size_t length) {
    g_autofree char *target = resolved(path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *draft = g_build_filename(folder, ".hypertwtl-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(draft, O_WRONLY, 0666);
    if (descriptor < 0) return errno;
    if (old) fchmod(descriptor, old->st_mode & 0777);
    int fault = fill(fdopen(descriptor, "wb"), bytes, length);
    if (!fault && rename(draft, target) != 0) fault = errno;
    if (fault) unlink(draft);
    return fault;
}

bool output_write(const char *path, const void *bytes, size_t length, Diagnostics *diagnostics) {
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    const int fault = exists && !S_ISREG(status.st_mode)
                          ? fill(fopen(path, "wb"), bytes, length)
                          : replace(path, exists ? &status : NULL, bytes, length);
    return !fault || cannot_write(path, fault, diagnostics);
}

bool output_same_file(const char *first, const char *second) {
    struct stat status;
    if (stat(first, &status) == 0 && !S_ISREG(status.st_mode)) return false;
    g_autofree char *one = resolved(first);
    g_autofree char *other = resolved(second);
    return strcmp(one, other) == 0;
}
