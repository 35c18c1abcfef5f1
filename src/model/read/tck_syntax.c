#include "model/read/tck_syntax.h"

#include <string.h>

/* What comes before the first of `stops`, trimmed. `rest` reaches to the end of its source. */
static Text take_before(Text *rest, const char *stops) {
    const Text taken = {rest->start, strcspn(rest->start, stops)};
    *rest = text_after(*rest, taken.length);
    return text_trimmed(taken);
}

/* From the opening brace. Only here may a declaration go on in the next line. */
static bool take_attributes(const Source *source, Text *rest, Text *attributes, Diagnostics *diagnostics) {
    const Span open = text_span(source, *rest);
    *rest = text_after(*rest, 1);
    *attributes = take_before(rest, "{}#");
    if (*rest->start != '}')
        return diag_error(diagnostics, open, "this '{' is not closed%s",
                          *rest->start == '#' ? " before the next '#'; attributes can hold no comment" : "");
    *rest = text_after(*rest, 1);
    const Text extra = take_before(rest, "#\n");
    return !extra.length ||
           diag_error(diagnostics, text_span(source, extra), "the attributes must end the line");
}

bool tck_take_declaration(const Source *source, Text *rest, TckDeclaration *declaration,
                          Diagnostics *diagnostics) {
    *declaration = (TckDeclaration){0};
    while (rest->length && !declaration->fields.length) {
        declaration->fields = take_before(rest, "{#\n");
        if (*rest->start == '{') {
            if (!declaration->fields.length)
                return diag_error(diagnostics, text_span(source, *rest), "expected a declaration before '{'");
            if (!take_attributes(source, rest, &declaration->attributes, diagnostics)) return false;
        }
        text_take_until(rest, '\n');
    }
    return true;
}

bool tck_take_attribute(Text *rest, TckAttribute *attribute) {
    if (!rest->length) return false;
    const size_t length = rest->length;
    const Text key = text_take_until(rest, ':');
    *attribute =
        (TckAttribute){text_trimmed(key), text_trimmed(text_take_until(rest, ':')), key.length < length};
    return true;
}
