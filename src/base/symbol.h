/* Names as numbers, for the life of the process and from any thread. GLib's quarks would do, but they copy
 * their whole table every 2,048 names, and a graph may name millions of states. */
#pragma once

#include <stdint.h>

/* 0 is no symbol. Never order results by this number: it depends on what the process read before. */
typedef uint32_t Symbol;

/* Copies a name that is new. 0 for NULL. */
Symbol symbol_intern(const char *name);
/* 0 for NULL, and for a name that was never interned. */
Symbol symbol_find(const char *name);
/* NULL for 0. It takes no lock. */
const char *symbol_name(Symbol symbol);
