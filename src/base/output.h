/* What the program writes. A file is replaced only by a complete new one. A stream is added to: a pipe, a
 * device, a descriptor such as /dev/fd/3, or whatever standard output or error goes to, under any name. */
#pragma once

#include "base/diagnostics.h"

/* Before the work starts: whether the file is none of the inputs read so far, and output_write can be
 * expected to succeed. It changes nothing. */
bool output_check(const char *path, Diagnostics *diagnostics);
/* Follows a symbolic link, and keeps the permissions. */
bool output_write(const char *path, const void *bytes, size_t length, Diagnostics *diagnostics);
/* Whether both paths lead to one file, which need not exist yet, so that one output would replace the other.
 */
bool output_same_file(const char *first, const char *second);
/* For a program that is about to exit while another thread may be writing: removes the unfinished files, and
 * blocks whoever would start another. */
void output_abandon(void);
