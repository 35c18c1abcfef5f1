/* A fuzzer's input stands for several files, parted by lines of "=====". The first is the one under test.
 * Whenever a reader opens a file, it gets the next: nothing on the disk is ever read. */
#pragma once

#include "base/diagnostics.h"

/* Borrows the bytes until the next call. */
void input_start(const uint8_t *bytes, size_t size);
bool input_has_more(void);
/* The next file, as text. NULL after an error. */
Source *input_next(const char *name, Diagnostics *diagnostics);
