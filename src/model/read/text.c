#include "model/read/text.h"

#include <math.h>
#include <string.h>

static Text skip_space(Text text) {
    while (text.length && g_ascii_isspace(*text.start)) text = text_after(text, 1);
    return text;
}

Text text_trimmed(Text text) {
    text = skip_space(text);
    while (text.length && g_ascii_isspace(text.start[text.length - 1])) text.length--;
    return text;
}

Text text_take_until(Text *rest, char separator) {
    const char *end = memchr(rest->start, separator, rest->length);
    const Text taken = {rest->start, end ? (size_t)(end - rest->start) : rest->length};
    *rest = text_after(*rest, taken.length + (end != NULL));
    return taken;
}

Text text_take_line(Text *rest) {
    *rest = skip_space(*rest);
    return text_trimmed(text_take_until(rest, '\n'));
}

Text text_take_word(Text *rest) {
    *rest = skip_space(*rest);
    Text word = {rest->start, 0};
    while (word.length < rest->length && !g_ascii_isspace(word.start[word.length])) word.length++;
    *rest = text_after(*rest, word.length);
    return word;
}

bool text_is(Text text, const char *word) {
    return text.length == strlen(word) && g_ascii_strncasecmp(text.start, word, text.length) == 0;
}

bool text_to_truth(Text text, bool *value) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (!text_is(text, words[i])) continue;
        *value = i % 2;
        return true;
    }
    return false;
}

bool text_to_integer(Text text, int64_t *value) {
    enum { MOST_DIGITS = 18 };
    const bool negative = text.length && *text.start == '-';
    if (negative || (text.length && *text.start == '+')) text = text_after(text, 1);
    if (!text.length || text.length > MOST_DIGITS) return false;
    int64_t size = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!g_ascii_isdigit(text.start[i])) return false;
        size = 10 * size + (text.start[i] - '0');
    }
    *value = negative ? -size : size;
    return true;
}

bool text_to_real(Text text, double *value) {
    char digits[64], *end;
    if (!text.length || text.length >= sizeof digits) return false;
    memcpy(digits, text.start, text.length);
    digits[text.length] = '\0';
    if (strspn(digits, "0123456789+-.eE") != text.length) return false;
    *value = g_ascii_strtod(digits, &end);
    return !*end && isfinite(*value);
}

char *path_beside(const Source *source, const char *name) {
    const char *slash = strrchr(source->name, '/');
    if (!slash || g_path_is_absolute(name)) return g_strdup(name);
    return g_strdup_printf("%.*s/%s", (int)(slash - source->name), source->name, name);
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot + 1, extension) == 0;
}
