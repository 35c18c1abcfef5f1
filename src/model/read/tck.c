/* TChecker files: one with any number of processes and its own syncs, or, as CircAG has them, several with
 * one process each, which synchronise on the events that they declare. */
#include "model/read/read.h"
#include "model/read/tck_code.h"

#include <string.h>

typedef struct Reader {
    Network *network;
    Diagnostics *diagnostics;
    GHashTable *all_events, *labels; /* name -> index + 1, as in every table of names here */
    GPtrArray *sharers;              /* by event: the GArray of NetParts of the files that declare it */
    size_t value_count;

    /* Of the file being read. */
    uint32_t file;
    bool has_system;
    GHashTable *events, *processes, *variables;
    GPtrArray *locations; /* a table for each process of the network */

    /* Of the line being read: Spans. */
    GArray *fields, *attributes;
} Reader;

static GHashTable *name_table(void) { return g_hash_table_new(g_str_hash, g_str_equal); }

static const char *start_of(Span span) { return span.source->text + span.offset; }

static Span part_of(Span span, size_t from, size_t to) {
    const char *text = start_of(span);
    while (from < to && g_ascii_isspace(text[from])) from++;
    while (from < to && g_ascii_isspace(text[to - 1])) to--;
    return span_at(span.source, span.offset + from, to - from);
}

/* The offset of `c`, or the length. */
static size_t find(Span span, char c) {
    const char *found = memchr(start_of(span), c, span.length);
    return found ? (size_t)(found - start_of(span)) : span.length;
}

/* Trimmed pieces; an empty last one is dropped. */
static void split(Span span, char separator, GArray *pieces) {
    g_array_set_size(pieces, 0);
    while (span.length > 0) {
        const size_t end = find(span, separator);
        const Span piece = part_of(span, 0, end);
        g_array_append_val(pieces, piece);
        span = part_of(span, MIN(end + 1, span.length), span.length);
    }
}

static Span field(const Reader *reader, guint index) { return g_array_index(reader->fields, Span, index); }

static char *copy_of(Span span) { return g_strndup(start_of(span), span.length); }

/* The index of a word in a list that ends in NULL, whatever its letter case; or -1 after an error. */
static int keyword(const Reader *reader, Span word, const char *kind, const char *const *known) {
    g_autofree char *text = copy_of(word);
    int count = 0;
    for (; known[count]; count++)
        if (g_ascii_strcasecmp(text, known[count]) == 0) return count;
    diag_unknown(reader->diagnostics, word, kind, text, known, count);
    return -1;
}

/* A name that `table` does not have yet, or NULL. Only locations and labels may begin with a digit. */
static const char *new_name(const Reader *reader, Span span, GHashTable *table, bool any_start) {
    const char *name = arena_text(reader->network->arena, start_of(span), span.length);
    bool valid = any_start ? *name : g_ascii_isalpha(*name) || *name == '_';
    for (const char *c = name; *c; c++) valid &= tck_is_name_char(*c);
    if (!valid)
        diag_error(reader->diagnostics, span, "'%s' is no name: a letter or '_', then also digits and '.'",
                   name);
    else if (table && g_hash_table_contains(table, name))
        diag_error(reader->diagnostics, span, "'%s' is declared twice", name);
    else
        return name;
    return NULL;
}

static void enter(GHashTable *table, const char *name, uint32_t index) {
    g_hash_table_insert(table, (void *)name, GUINT_TO_POINTER(index + 1));
}

static bool look_up(const Reader *reader, Span span, const char *kind, GHashTable *table, uint32_t *index) {
    g_autofree char *name = copy_of(span);
    *index = GPOINTER_TO_UINT(g_hash_table_lookup(table, name));
    return (*index)-- > 0 || tck_unknown(reader->diagnostics, span, kind, name, table);
}

/* The index of `name` in `names`, where it is added if it is new. */
static uint32_t share_name(GHashTable *table, GPtrArray *names, const char *name) {
    if (!g_hash_table_contains(table, name)) {
        enter(table, name, names->len);
        g_ptr_array_add(names, (void *)name);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, name)) - 1;
}

static bool read_system(Reader *reader) {
    const Span name = field(reader, 1);
    if (reader->has_system) return diag_error(reader->diagnostics, name, "a file has one system");
    if (reader->network->sources->len == 1)
        reader->network->model.name = arena_text(reader->network->arena, start_of(name), name.length);
    return reader->has_system = true;
}

static bool read_event(Reader *reader) {
    const char *name = new_name(reader, field(reader, 1), reader->events, false);
    if (!name) return false;
    const NetPart part = {reader->file,
                          .event = share_name(reader->all_events, reader->network->events, name)};
    if (part.event == NET_MOST_ACTIONS)
        return diag_error(reader->diagnostics, field(reader, 1), "a network may have %d events",
                          NET_MOST_ACTIONS);
    if (part.event == reader->sharers->len)
        g_ptr_array_add(reader->sharers, g_array_new(false, false, sizeof(NetPart)));
    if (name[0] != '_') g_array_append_val(reader->sharers->pdata[part.event], part);
    enter(reader->events, name, part.event);
    return true;
}

static bool read_number(const Reader *reader, guint index, int64_t min, int64_t max, int32_t *out) {
    g_autofree char *text = copy_of(field(reader, index));
    gint64 number = 0;
    const bool valid = g_ascii_string_to_signed(text, 10, min, max, &number, NULL);
    *out = (int32_t)number;
    return valid || diag_error(reader->diagnostics, field(reader, index),
                               "expected a whole number from %d to %d, not '%s'", (int)min, (int)max, text);
}

static bool declare_variable(Reader *reader, NetVariable variable) {
    const Span named = field(reader, reader->fields->len - 1);
    int32_t size;
    if (!read_number(reader, 1, 1, NET_MOST_VALUES, &size) ||
        !(variable.name = new_name(reader, named, reader->variables, false)))
        return false;
    if (tck_is_keyword(variable.name))
        return diag_error(reader->diagnostics, named, "'%s' is a keyword", variable.name);
    if ((reader->value_count += size) > NET_MOST_VALUES)
        return diag_error(reader->diagnostics, named, "a network may have %d values", NET_MOST_VALUES);
    variable.size = size;
    variable.file = reader->file;
    variable.component = NET_NOBODY;
    NetVariable *kept = arena_copy(reader->network->arena, &variable, sizeof variable);
    g_ptr_array_add(reader->network->variables, kept);
    return g_hash_table_insert(reader->variables, (void *)kept->name, kept);
}

static bool read_int(Reader *reader) {
    NetVariable variable = {0};
    return read_number(reader, 2, INT32_MIN, INT32_MAX, &variable.min) &&
           read_number(reader, 3, variable.min, INT32_MAX, &variable.max) &&
           read_number(reader, 4, variable.min, variable.max, &variable.initial) &&
           declare_variable(reader, variable);
}

static bool read_clock(Reader *reader) {
    if (!reader->network->clock.source) reader->network->clock = field(reader, 0);
    return declare_variable(reader, (NetVariable){.is_clock = true, .is_written = true});
}

static bool read_process(Reader *reader) {
    Network *network = reader->network;
    const Span at = field(reader, 1);
    const char *name = new_name(reader, at, reader->processes, false);
    if (!name) return false;
    if (network->sources->len > 1 && g_hash_table_size(reader->processes) > 0)
        return diag_error(reader->diagnostics, at, "in a network of several files, each has one process");
    if (network->processes->len == NET_MOST_PROCESSES)
        return diag_error(reader->diagnostics, at, "a network may have %d processes", NET_MOST_PROCESSES);
    enter(reader->processes, name, network->processes->len);
    g_ptr_array_add(reader->locations, name_table());
    return network_add_process(network, name, at, reader->file) != NULL;
}

/* The process that a location or an edge names first, and the table of its locations. */
static bool find_scope(const Reader *reader, TckScope *scope, GHashTable **locations) {
    uint32_t index;
    if (!look_up(reader, field(reader, 1), "process", reader->processes, &index)) return false;
    *scope = (TckScope){reader->network, reader->variables, network_process(reader->network, index),
                        reader->diagnostics};
    *locations = reader->locations->pdata[index];
    return true;
}

static Span attribute(const Reader *reader, guint index) {
    const GArray *pieces = reader->attributes;
    return index < pieces->len ? g_array_index(pieces, Span, index) : part_of(field(reader, 0), 0, 0);
}

static bool read_labels(const Reader *reader, Span list, GArray *labels) {
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Span));
    split(list, ',', pieces);
    for (guint i = 0; i < pieces->len; i++) {
        const char *name = new_name(reader, g_array_index(pieces, Span, i), NULL, true);
        if (!name) return false;
        const uint32_t label = share_name(reader->labels, reader->network->labels, name);
        g_array_append_val(labels, label);
    }
    return true;
}

static bool set_flag(const Reader *reader, Span value, bool *flag) {
    *flag = true;
    return !value.length ||
           diag_error(reader->diagnostics, value, "this attribute has no value; before another, write '::'");
}

static bool read_location(Reader *reader) {
    static const char *const keys[] = {"initial", "urgent", "committed", "labels", "invariant", NULL};
    TckScope scope;
    GHashTable *locations;
    const char *name;
    if (!find_scope(reader, &scope, &locations) ||
        !(name = new_name(reader, field(reader, 2), locations, true)))
        return false;
    enter(locations, name, scope.process->locations->len);
    NetLocation *location = network_add_location(scope.process, name);
    bool *const flags[] = {&location->initial, &location->urgent, &location->committed};
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(uint32_t));
    for (guint i = 0; i < reader->attributes->len; i += 2) {
        const int key = keyword(reader, attribute(reader, i), "attribute", keys),
                  flag_count = G_N_ELEMENTS(flags);
        const Span value = attribute(reader, i + 1);
        if (key < 0 || !(key < flag_count    ? set_flag(reader, value, flags[key])
                         : key == flag_count ? read_labels(reader, value, labels)
                                             : tck_parse_guard(&scope, value, &location->invariant)))
            return false;
    }
    location->labels = arena_copy(reader->network->arena, labels->data, labels->len * sizeof(uint32_t));
    location->label_count = labels->len;
    return true;
}

static bool read_edge(Reader *reader) {
    static const char *const keys[] = {"provided", "do", NULL};
    TckScope scope;
    GHashTable *locations;
    NetEdge edge = {.at = field(reader, 0)};
    uint32_t from, event;
    if (!find_scope(reader, &scope, &locations) ||
        !look_up(reader, field(reader, 2), "location", locations, &from) ||
        !look_up(reader, field(reader, 3), "location", locations, &edge.to) ||
        !look_up(reader, field(reader, 4), "event", reader->events, &event))
        return false;
    Code *effect = NULL;
    for (guint i = 0; i < reader->attributes->len; i += 2) {
        const int key = keyword(reader, attribute(reader, i), "attribute", keys);
        const Span value = attribute(reader, i + 1);
        if (key < 0 || !(key == 0 ? tck_parse_guard(&scope, value, &edge.guard)
                                  : tck_parse_statements(&scope, value, &effect)))
            return false;
    }
    edge.effect = effect;
    const LtsEdge entry = {event, scope.process->edges->len};
    g_array_append_val(network_location(scope.process, from)->edges, entry);
    g_array_append_val(scope.process->edges, edge);
    return true;
}

/* PROCESS@EVENT, with a '?' if it is weak */
static bool read_part(const Reader *reader, Span text, NetPart *part) {
    const size_t at = find(text, '@');
    if (at == text.length) return diag_error(reader->diagnostics, text, "expected PROCESS@EVENT");
    part->weak = start_of(text)[text.length - 1] == '?';
    return look_up(reader, part_of(text, 0, at), "process", reader->processes, &part->process) &&
           look_up(reader, part_of(text, at + 1, text.length - part->weak), "event", reader->events,
                   &part->event);
}

static bool read_sync(Reader *reader) {
    const guint count = reader->fields->len - 1;
    if (reader->network->sources->len > 1)
        return diag_error(reader->diagnostics, field(reader, 0),
                          "several files synchronise on the events that they declare, and have no sync");
    g_autofree NetPart *parts = g_new0(NetPart, count);
    for (guint i = 0; i < count; i++) {
        if (!read_part(reader, field(reader, i + 1), &parts[i])) return false;
        for (guint j = 0; j < i; j++)
            if (parts[j].process == parts[i].process)
                return diag_error(reader->diagnostics, field(reader, i + 1),
                                  "this process is in the sync twice");
    }
    network_add_rule(reader->network, parts, count);
    return true;
}

static bool read_declaration(Reader *reader) {
    static const char *const kinds[] = {"system",   "event", "int",  "clock", "process",
                                        "location", "edge",  "sync", NULL};
    static const struct {
        bool (*read)(Reader *reader);
        guint least, most; /* fields after the first */
        bool has_attributes;
        const char *form;
    } rows[] = {
        {read_system, 1, 1, false, "NAME"},
        {read_event, 1, 1, false, "NAME"},
        {read_int, 5, 5, false, "SIZE:MIN:MAX:INITIAL:NAME"},
        {read_clock, 2, 2, false, "SIZE:NAME"},
        {read_process, 1, 1, false, "NAME"},
        {read_location, 2, 2, true, "PROCESS:NAME{ATTRIBUTES}"},
        {read_edge, 4, 4, true, "PROCESS:FROM:TO:EVENT{ATTRIBUTES}"},
        {read_sync, 1, G_MAXUINT, false, "PROCESS@EVENT:PROCESS@EVENT"},
    };
    const Span first = field(reader, 0);
    const int kind = keyword(reader, first, "declaration", kinds);
    if (kind < 0) return false;
    if (reader->fields->len - 1 < rows[kind].least || reader->fields->len - 1 > rows[kind].most)
        return diag_error(reader->diagnostics, first, "expected %s:%s", kinds[kind], rows[kind].form);
    if (!reader->has_system && rows[kind].read != read_system)
        return diag_error(reader->diagnostics, first, "a TChecker file begins with system:NAME");
    if (reader->attributes->len && !rows[kind].has_attributes)
        diag_warning(reader->diagnostics, attribute(reader, 0), "only locations and edges use attributes");
    return rows[kind].read(reader);
}

static bool read_line(Reader *reader, Span line) {
    line = part_of(line, 0, find(line, '#'));
    if (!line.length) return true;
    const size_t open = find(line, '{');
    const Span rest = part_of(line, MIN(open + 1, line.length), line.length);
    const size_t close = find(rest, '}');
    if (open < line.length && close + 1 != rest.length)
        return diag_error(reader->diagnostics, part_of(rest, MIN(close + 1, rest.length), rest.length),
                          "the attributes must end the line, with '}'");
    split(part_of(line, 0, open), ':', reader->fields);
    split(part_of(rest, 0, close), ':', reader->attributes);
    return reader->fields->len ? read_declaration(reader)
                               : diag_error(reader->diagnostics, line, "expected a declaration before '{'");
}

static bool read_file(Reader *reader, const Source *source) {
    g_autoptr(GHashTable) events = reader->events = name_table();
    g_autoptr(GHashTable) processes = reader->processes = name_table();
    g_autoptr(GHashTable) variables = reader->variables = name_table();
    reader->has_system = false;
    for (size_t at = 0; at < source->length;) {
        const Span line = span_at(source, at, strcspn(source->text + at, "\n"));
        if (!read_line(reader, line)) return false;
        at += line.length + 1;
    }
    return g_hash_table_size(processes) > 0 ||
           diag_error(reader->diagnostics, span_at(source, 0, 0), "this file declares no process");
}

Model *tck_read(GPtrArray *sources, G_GNUC_UNUSED const ReadOptions *options, Diagnostics *diagnostics) {
    Network *network = network_new(sources);
    g_autoptr(Model) model = &network->model;
    g_autoptr(GHashTable) events = name_table(), labels = name_table();
    g_autoptr(GPtrArray) sharers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) locations = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(Span));
    g_autoptr(GArray) attributes = g_array_new(false, false, sizeof(Span));
    Reader reader = {network,          diagnostics,
                     events,           labels,
                     sharers,          .locations = locations,
                     .fields = fields, .attributes = attributes};
    for (; reader.file < sources->len; reader.file++)
        if (!read_file(&reader, sources->pdata[reader.file])) return NULL;
    for (guint e = 0; sources->len > 1 && e < sharers->len; e++) {
        const GArray *parts = sharers->pdata[e];
        if (parts->len) network_add_rule(network, (const NetPart *)(void *)parts->data, parts->len);
    }
    return network_finish(network, diagnostics) ? g_steal_pointer(&model) : NULL;
}
