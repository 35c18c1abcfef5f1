/* The warnings of a reader. */
#pragma once

/* Checks that the model is read with just these, each as "LINE:COLUMN MESSAGE\n". */
void assert_warnings(const char *name, const char *text, const char *expected);
