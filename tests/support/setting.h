/* Lets a seeded test go on a longer hunt. */
#pragma once

#include <glib.h>

/* The number in an environment variable such as HYPERTWTL_CASES, if it is set. */
static inline guint32 test_setting(const char *name, guint32 usual) {
    const char *text = g_getenv(name);
    return text ? (guint32)g_ascii_strtoull(text, NULL, 10) : usual;
}
