/* Errors after which nothing can go on, from any thread. Under --json, standard output gets exactly one
 * document, whichever way the program ends. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void json_document_expect(void);
/* Whether the one document is still to be written. It is true for one caller only. */
bool json_document_claim(void);

/* It allocates nothing and waits for no lock and no pipe. The message needs no escapes in JSON; `detail`,
 * which may be NULL, goes to standard error alone. */
G_GNUC_NORETURN void fatal_exit(int status, const char *message, const char *detail);
