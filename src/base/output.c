#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NO_DESCRIPTOR = -1, MOST_LINKS = 40 };

/* Where a path leads. */
typedef struct Target {
    char *path; /* without symbolic links, but for one that stands for a descriptor */
    int fault;  /* 0 if it exists, or else the errno */
    struct stat status;
    bool is_stream; /* it is added to, and never replaced */
    int descriptor; /* of a stream that this process has open, or NO_DESCRIPTOR */
} Target;

/* The files that are being written, and have yet to be renamed. */
static struct {
    GMutex lock;
    GSList *paths;
} drafts;

static bool cannot_write(const char *path, int fault, Diagnostics *diagnostics) {
    return diag_error(diagnostics, NO_SPAN, "cannot write '%s': %s", path, g_strerror(fault));
}

static bool same_inode(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static bool names_descriptor(const char *path) { return g_pattern_match_simple("/proc/*/fd/*", path); }

/* Unlike realpath, it takes a file that does not exist yet, and stops at the link of a descriptor. */
static char *follow_links(const char *start) {
    char *path = g_strdup(start);
    for (int links = 0; links < MOST_LINKS; links++) {
        g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
        g_autofree char *folder = realpath(parent, NULL);
        if (!folder) break;
        g_free(path);
        path = g_build_filename(folder, name, NULL);
        g_autofree char *next = names_descriptor(path) ? NULL : g_file_read_link(path, NULL);
        if (!next) break;
        g_free(path);
        path = g_path_is_absolute(next) ? g_strdup(next) : g_build_filename(folder, next, NULL);
    }
    return path;
}

static bool is_open_as(const Target *target, int descriptor) {
    struct stat status;
    return !target->fault && fstat(descriptor, &status) == 0 && same_inode(&status, &target->status);
}

/* Standard output and error come first, under any name: all that goes to them must share one offset. */
static int descriptor_of(const Target *target) {
    if (is_open_as(target, STDOUT_FILENO)) return STDOUT_FILENO;
    if (is_open_as(target, STDERR_FILENO)) return STDERR_FILENO;
    if (!names_descriptor(target->path)) return NO_DESCRIPTOR;
    const int number = (int)g_ascii_strtoll(strrchr(target->path, '/') + 1, NULL, 10);
    return is_open_as(target, number) ? number : NO_DESCRIPTOR;
}

static Target target_of(const char *path) {
    Target target = {.path = follow_links(path)};
    target.fault = stat(path, &target.status) == 0 ? 0 : errno;
    target.descriptor = descriptor_of(&target);
    target.is_stream = target.descriptor != NO_DESCRIPTOR || names_descriptor(target.path) ||
                       (!target.fault && !S_ISREG(target.status.st_mode));
    return target;
}

static void target_clear(Target *target) { g_free(target->path); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)

static bool is_input(const Target *target, const GPtrArray *inputs) {
    if (target->fault || !S_ISREG(target->status.st_mode)) return false;
    struct stat status;
    for (size_t i = 0; inputs && i < inputs->len; i++)
        if (stat(inputs->pdata[i], &status) == 0 && same_inode(&status, &target->status)) return true;
    return false;
}

/* 0, or the errno that writing would give. */
static int foreseen_fault(const Target *target, const char *path) {
    if (target->descriptor != NO_DESCRIPTOR)
        return (fcntl(target->descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY ? EBADF : 0;
    if (!target->fault) {
        if (S_ISDIR(target->status.st_mode)) return EISDIR;
        if (access(path, W_OK) != 0) return errno;
    } else if (target->fault != ENOENT || !*path || g_str_has_suffix(path, "/")) {
        return target->fault;
    }
    if (target->is_stream) return target->fault;
    g_autofree char *folder = g_path_get_dirname(target->path);
    return access(folder, W_OK | X_OK) == 0 ? 0 : errno;
}

bool output_check(const char *path, Diagnostics *diagnostics) {
    g_auto(Target) target = target_of(path);
    if (is_input(&target, diagnostics->inputs))
        return diag_error(diagnostics, NO_SPAN, "'%s' is an input of this run, and is not overwritten", path);
    const int fault = foreseen_fault(&target, path);
    return !fault || cannot_write(path, fault, diagnostics);
}

/* Closes the descriptor, and returns 0 or the errno. */
static int fill(int descriptor, const char *bytes, size_t length) {
    int fault = 0;
    for (size_t done = 0; done < length && !fault;) {
        const ssize_t count = write(descriptor, bytes + done, length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            fault = errno;
    }
    return close(descriptor) == 0 || fault ? fault : errno;
}

static int append(const Target *target, const void *bytes, size_t length) {
    if (target->descriptor != NO_DESCRIPTOR) fflush(NULL); /* what was printed earlier comes first */
    const int descriptor = target->descriptor != NO_DESCRIPTOR
                               ? fcntl(target->descriptor, F_DUPFD_CLOEXEC, 0)
                               : open(target->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    return descriptor < 0 ? errno : fill(descriptor, bytes, length);
}

static int replace(const Target *target, const void *bytes, size_t length) {
    g_autofree char *folder = g_path_get_dirname(target->path);
    g_autofree char *draft = g_build_filename(folder, ".hypertwtl-XXXXXX", NULL);
    g_mutex_lock(&drafts.lock);
    drafts.paths = g_slist_prepend(drafts.paths, draft);
    const int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    int fault = descriptor < 0 ? errno : 0;
    g_mutex_unlock(&drafts.lock);

    if (!fault) {
        if (!target->fault) fchmod(descriptor, target->status.st_mode & 0777);
        fault = fill(descriptor, bytes, length);
        if (!fault && rename(draft, target->path) != 0) fault = errno;
        if (fault) unlink(draft);
    }

    g_mutex_lock(&drafts.lock);
    drafts.paths = g_slist_remove(drafts.paths, draft);
    g_mutex_unlock(&drafts.lock);
    return fault;
}

bool output_write(const char *path, const void *bytes, size_t length, Diagnostics *diagnostics) {
    g_auto(Target) target = target_of(path);
    int fault = foreseen_fault(&target, path);
    if (!fault) fault = (target.is_stream ? append : replace)(&target, bytes, length);
    return !fault || cannot_write(path, fault, diagnostics);
}

bool output_same_file(const char *first, const char *second) {
    g_auto(Target) one = target_of(first);
    g_auto(Target) other = target_of(second);
    if (one.is_stream && other.is_stream) return false;
    return one.fault || other.fault ? g_str_equal(one.path, other.path)
                                    : same_inode(&one.status, &other.status);
}

void output_abandon(void) {
    g_mutex_lock(&drafts.lock);
    for (const GSList *draft = drafts.paths; draft; draft = draft->next) unlink(draft->data);
}
