#include "report/text/colour.h"

/* Colours are marked by single bytes until the text is written, when every other control character goes. */
enum { MARK_YELLOW = 1, MARK_GREEN, MARK_RED, MARK_PLAIN };

void text_verdict(GString *out, Verdict verdict, bool capital) {
    const char *name = verdict_name(verdict);
    g_string_append_printf(out, "%c%c%s%c", MARK_YELLOW + verdict, capital ? g_ascii_toupper(*name) : *name,
                           name + 1, MARK_PLAIN);
}

void text_write(const GString *text, bool colour, FILE *out) {
    static const char *const escapes[] = {[MARK_YELLOW] = "\33[1;33m", "\33[1;32m", "\33[1;31m", "\33[0m"};
    for (const char *at = text->str; *at; at++) {
        if (*at < MARK_YELLOW || *at > MARK_PLAIN)
            fputc(g_ascii_iscntrl(*at) && *at != '\n' ? ' ' : *at, out);
        else if (colour)
            fputs(escapes[(int)*at], out);
    }
}
