/* Names that differ only in their numbers are one pattern. Two patterns that are one edit apart become
 * equal when at most one letter is deleted from each, so hashing each such deletion finds them in linear
 * time. */
#include "model/read/typos.h"

#include "base/edit_distance.h"
#include <string.h>

enum { LONGEST_NAME = 200, MOST_WARNINGS = 10 };

/* Short words that are one edit apart are mostly meant: `pick` and `pack`, `read` and `ready`. */
enum { LEAST_FOR_CASE = 3, LEAST_WORD = 4, LEAST_FOR_REPLACEMENT = 5, LEAST_FOR_ENDING = 6 };

typedef struct NamePattern {
    const char *text; /* with '0' for each number */
    const Node *first;
    uint32_t count, last_use;
} NamePattern;

/* Each pattern has a list of these, from its last back to index 0, which is none. */
typedef struct Occurrence {
    uint32_t state; /* in the order of reading */
    uint32_t previous;
} Occurrence;

struct TypoFinder {
    Arena *arena;
    GHashTable *by_text;
    GPtrArray *all;
    GArray *uses;
    const char *kind;
    size_t letter_count;
    uint32_t last_state, states_read;
};

TypoFinder *typos_new(const char *kind) {
    TypoFinder *typos = g_new(TypoFinder, 1);
    *typos = (TypoFinder){arena_new(), g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new(),
                          .uses = g_array_new(false, true, sizeof(Occurrence)), .kind = kind};
    g_array_set_size(typos->uses, 1);
    return typos;
}

void typos_free(TypoFinder *typos) {
    g_array_unref(typos->uses);
    g_ptr_array_unref(typos->all);
    g_hash_table_unref(typos->by_text);
    arena_free(typos->arena);
    g_free(typos);
}

static NamePattern *pattern_of(TypoFinder *typos, const Node *name) {
    char text[LONGEST_NAME + 1];
    size_t length = 0;
    for (const char *c = name->text; *c; c++) {
        if (!g_ascii_isdigit(*c))
            text[length++] = *c;
        else if (!g_ascii_isdigit(c[1]))
            text[length++] = '0';
    }
    text[length] = '\0';
    NamePattern *pattern = g_hash_table_lookup(typos->by_text, text);
    if (pattern) return pattern;
    pattern = ARENA_NEW(typos->arena, NamePattern, 1);
    *pattern = (NamePattern){arena_text(typos->arena, text, length), .first = name};
    g_hash_table_insert(typos->by_text, (char *)pattern->text, pattern);
    g_ptr_array_add(typos->all, pattern);
    typos->letter_count += length;
    return pattern;
}

void typos_add(TypoFinder *typos, uint32_t state, const Node *name) {
    if (name->count > LONGEST_NAME) return;
    typos->states_read += state != typos->last_state;
    typos->last_state = state;
    NamePattern *pattern = pattern_of(typos, name);
    const Occurrence use = {typos->states_read, pattern->last_use};
    pattern->count++;
    pattern->last_use = typos->uses->len;
    g_array_append_val(typos->uses, use);
}

/* Two names in one state are taken to be two propositions. */
static bool share_a_state(const TypoFinder *typos, const NamePattern *a, const NamePattern *b) {
    const Occurrence *uses = (const Occurrence *)(void *)typos->uses->data;
    for (uint32_t i = a->last_use, j = b->last_use; i && j;) {
        if (uses[i].state == uses[j].state) return true;
        if (i > j)
            i = uses[i].previous;
        else
            j = uses[j].previous;
    }
    return false;
}

/* Whether the letter at `at` belongs to the word before it. A capital after a small letter starts a word. */
static bool continues_word(const char *text, size_t at) {
    return at > 0 && g_ascii_isalpha(text[at]) && g_ascii_isalpha(text[at - 1]) &&
           !(g_ascii_isupper(text[at]) && g_ascii_islower(text[at - 1]));
}

static size_t word_length(const char *text, size_t at) {
    size_t start = at, end = at + 1;
    while (continues_word(text, start)) start--;
    while (continues_word(text, end)) end++;
    return end - start;
}

static bool is_separator(char c) { return c == '_' || c == '-' || c == ' '; }

/* An edit in a short word or at an end of a word is mostly meant, as in `room_a` and `room_b`. */
static bool is_typo(const char *shorter, const char *longer) {
    const Edit edit = edit_between(shorter, longer);
    if (edit.kind == EDIT_NONE) return edit.at >= LEAST_FOR_CASE;
    const size_t at = edit.at, word = word_length(longer, at);
    const bool is_first = !continues_word(longer, at), is_last = !continues_word(longer, at + 1);
    switch (edit.kind) {
    case EDIT_SWAP: return word >= LEAST_WORD && !is_last;
    case EDIT_REPLACEMENT:
        if (is_separator(longer[at])) return is_separator(shorter[at]);
        return word >= LEAST_FOR_REPLACEMENT && !is_first && !is_last && continues_word(shorter, at);
    case EDIT_INSERTION:
        if (is_separator(longer[at])) return at >= LEAST_WORD && longer[at + 1];
        if (is_first) return false;
        return word >= (is_last && longer[at] != longer[at - 1] ? LEAST_FOR_ENDING : LEAST_WORD);
    default: return false;
    }
}

typedef struct TypoSearch {
    const TypoFinder *typos;
    const Document *document;
    GHashTable *by_hash; /* the first pattern that gave it, whole or with a letter deleted */
    GHashTable *warned;  /* a set of patterns */
} TypoSearch;

/* The warning stands at the rarer of the two, or else at the later. */
static void compare(const TypoSearch *search, const NamePattern *a, const NamePattern *b) {
    const bool in_order = strlen(a->text) <= strlen(b->text);
    if (!(in_order ? is_typo(a->text, b->text) : is_typo(b->text, a->text)) ||
        share_a_state(search->typos, a, b))
        return;
    const bool blames_a = a->count != b->count ? a->count < b->count : a->last_use > b->last_use;
    const NamePattern *odd = blames_a ? a : b, *usual = blames_a ? b : a;
    if (g_hash_table_size(search->warned) < MOST_WARNINGS && g_hash_table_add(search->warned, (void *)odd))
        diag_warning(search->document->diagnostics, document_span(search->document, odd->first),
                     "'%s' is spelt almost like '%s' on line %u, but is another %s", odd->first->text,
                     usual->first->text, usual->first->line, search->typos->kind);
}

static const uint64_t radix = 0x9E3779B97F4A7C15;

static uint64_t digit_of(char c) { return (uint8_t)g_ascii_tolower(c); }

/* A polynomial in `radix`, with the first letter as its lowest digit. */
static uint64_t hash_of(const char *text) {
    uint64_t hash = 0;
    for (size_t i = strlen(text); i-- > 0;) hash = hash * radix + digit_of(text[i]);
    return hash;
}

/* The hash of the whole text, and then that without each letter. Returns how many. */
static size_t list_hashes(const char *text, uint64_t hashes[static LONGEST_NAME + 1]) {
    size_t count = 0;
    hashes[count++] = hash_of(text);
    uint64_t hash = hash_of(text + 1), power = 1;
    for (size_t i = 0; text[i]; i++, power *= radix) {
        hashes[count++] = hash;
        hash += (digit_of(text[i]) - digit_of(text[i + 1])) * power;
    }
    return count;
}

/* A Bloom filter for the hashes that come twice. Most come once, and are thus kept out of the table. */
typedef struct RepeatFilter {
    size_t size;
    struct {
        uint32_t once, twice;
    } * words;
} RepeatFilter;

static size_t word_of(RepeatFilter repeats, uint64_t hash) {
    return (hash * radix >> 32) * repeats.size >> 32;
}

static uint32_t bit_of(uint64_t hash) { return 1U << (hash * radix >> 27 & 31); }

/* The caller frees the words. */
static RepeatFilter find_repeats(const TypoFinder *typos) {
    RepeatFilter repeats = {.size = typos->letter_count / 4 + 1};
    repeats.words = g_malloc0_n(repeats.size, sizeof *repeats.words);
    for (guint s = 0; s < typos->all->len; s++) {
        uint64_t hashes[LONGEST_NAME + 1];
        const NamePattern *pattern = typos->all->pdata[s];
        for (size_t i = 0, count = list_hashes(pattern->text, hashes); i < count; i++) {
            const size_t word = word_of(repeats, hashes[i]);
            repeats.words[word].twice |= repeats.words[word].once & bit_of(hashes[i]);
            repeats.words[word].once |= bit_of(hashes[i]);
        }
    }
    return repeats;
}

static void probe(const TypoSearch *search, RepeatFilter repeats, uint64_t hash, const NamePattern *pattern) {
    if (!(repeats.words[word_of(repeats, hash)].twice & bit_of(hash))) return;
    void *key = GSIZE_TO_POINTER(hash);
    const NamePattern *other = g_hash_table_lookup(search->by_hash, key);
    if (!other)
        g_hash_table_insert(search->by_hash, key, (void *)pattern);
    else if (other != pattern)
        compare(search, other, pattern);
}

/* Whole patterns go in first, so that each is compared with all that have a letter more. */
void typos_warn(const TypoFinder *typos, const Document *document) {
    g_autoptr(GHashTable) by_hash = g_hash_table_new(NULL, NULL), warned = g_hash_table_new(NULL, NULL);
    const TypoSearch search = {typos, document, by_hash, warned};
    const RepeatFilter repeats = find_repeats(typos);
    const NamePattern *const *all = (const NamePattern *const *)typos->all->pdata;
    for (guint s = 0; s < typos->all->len; s++) probe(&search, repeats, hash_of(all[s]->text), all[s]);
    for (guint s = 0; s < typos->all->len && g_hash_table_size(warned) < MOST_WARNINGS; s++) {
        uint64_t hashes[LONGEST_NAME + 1];
        for (size_t i = 1, count = list_hashes(all[s]->text, hashes); i < count; i++)
            probe(&search, repeats, hashes[i], all[s]);
    }
    g_free(repeats.words);
}
