/* Files that the program writes. One that exists is replaced only by a complete new one. */
#pragma once

#include "base/diagnostics.h"

/* Before the work starts: whether the file is none of the inputs read so far, and output_write can be
 * expected to succeed. It changes nothing. */
bool output_check(const char *path, Diagnostics *diagnostics);
/* Follows a symbolic link, keeps the permissions, and writes straight into a pipe or a device. */
bool output_write(const char *path, const void *bytes, size_t length, Diagnostics *diagnostics);
/* Whether both paths lead to one regular file, which need not exist yet. */
bool output_same_file(const char *first, const char *second);
