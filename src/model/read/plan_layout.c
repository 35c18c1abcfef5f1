#include "model/read/plan_layout.h"

#include "model/read/plan_time.h"
#include "model/read/plan_values.h"
#include <math.h>
#include <string.h>

enum {
    ROWS_ABOVE_HEADER = 50, /* titles and comments */
    TUM_FIELDS = 8,
    TUM_FIRST_OF_QUATERNION = 5,
};

static const double QUATERNION_TOLERANCE = 0.05; /* of its squared norm */

/* Where spaces separate the fields, `# x (m) y (m)` has two headings. */
static void join_units(GArray *fields) {
    Text *texts = (Text *)fields->data;
    guint count = 0;
    for (size_t i = 0; i < fields->len; i++) {
        if (count && strchr("([", *texts[i].start))
            texts[count - 1].length = (size_t)(texts[i].start - texts[count - 1].start) + texts[i].length;
        else if (i || !text_is(texts[i], "#"))
            texts[count++] = texts[i];
    }
    g_array_set_size(fields, count);
}

void table_split_header(Text row, GArray *headings) {
    const char separator = row_separator(row);
    row_split(row, separator, headings);
    if (separator == ' ') join_units(headings);
}

static bool is_header(LogTable *table, bool first_row) {
    const Text row = table->rows.text;
    Header *header = &table->header;
    table->separator = row_separator(row);
    table_split_header(row, table->fields);
    header_read(header, (const Text *)table->fields->data, table->fields->len);
    if (table->separator == ' ' && row_is_comment(row) && header->known_count < header->field_count)
        return false;
    return header_has_point(header) || (header_has(header, COLUMN_STATE) && !row_is_comment(row) &&
                                        (first_row || header->known_count > 1));
}

static bool find_header(LogTable *table) {
    const Rows start = table->rows;
    for (size_t i = 0; i <= ROWS_ABOVE_HEADER && rows_next(&table->rows); i++) {
        if (!is_header(table, i == 0)) continue;
        table->header_row = table->rows.text;
        return true;
    }
    *table = (LogTable){.reader = table->reader, .rows = start, .fields = table->fields};
    return false;
}

/* timestamp tx ty tz qx qy qz qw, of which the last four are a unit quaternion. */
static bool find_tum(LogTable *table) {
    static const Text headings[] = {{"t", 1},  {"tx", 2}, {"ty", 2}, {"tz", 2},
                                    {"qx", 2}, {"qy", 2}, {"qz", 2}, {"qw", 2}};
    LogTable ahead = *table;
    if (!table_next_row(&ahead) || ahead.fields->len != TUM_FIELDS) return false;
    double norm = 0;
    for (size_t place = 1; place <= TUM_FIELDS; place++) {
        double number;
        if (!field_to_number(table_field_at(&ahead, place), &number, &(bool){false})) return false;
        if (place >= TUM_FIRST_OF_QUATERNION) norm += number * number;
    }
    if (fabs(norm - 1) > QUATERNION_TOLERANCE &&
        !path_has_extension(table->reader->file->source->name, "tum"))
        return false;
    header_read(&table->header, headings, G_N_ELEMENTS(headings));
    return true;
}

/* The header of a plan of actions: the first row, with `action` and no position. */
static bool find_action_header(LogTable *table) {
    const Model *model = table->reader->model;
    LogTable ahead = *table;
    if (!model || !model->grid || !table_next_row(&ahead)) return false;
    is_header(&ahead, true);
    if (!header_has(&ahead.header, COLUMN_ACTION)) return false;
    *table = ahead;
    table->header_row = table->rows.text;
    return table->reader->file->has_only_actions = true;
}

/* An unknown column might be a position, and a time cannot be sampled without one. */
static bool check_only_actions(const LogTable *table, const GArray *headings) {
    const Column *columns = table->header.columns;
    for (size_t place = 1; place <= headings->len; place++) {
        bool is_read = header_reads(&table->header, place);
        for (Meaning meaning = 0; meaning < COLUMN_YAW; meaning++)
            is_read &= columns[meaning].place != place || meaning == COLUMN_ACTION || meaning == COLUMN_STEP;
        if (!is_read)
            return table_error(table, g_array_index(headings, Text, place - 1),
                               "a plan without 'x' and 'y' is one of actions, and cannot use this column");
    }
    return true;
}

static bool read_value_columns(LogTable *table) {
    g_autoptr(GArray) headings = g_array_new(false, false, sizeof(Text));
    if (table->header_row.length) table_split_header(table->header_row, headings);
    if (!table_find_values(table, headings)) return false;
    table_note_unread_values(table, headings);
    return !table->reader->file->has_only_actions || check_only_actions(table, headings);
}

static bool is_ours(const LogTable *table) {
    static const char *const roles[] = {"witness", "counterexample", "example", "refutation", "induction"};
    LogTable ahead = *table;
    if (!header_has(&table->header, COLUMN_TRACE) || !header_has(&table->header, COLUMN_STEP) ||
        !table_next_row(&ahead))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (text_is(table_field(&ahead, COLUMN_ROLE), roles[i])) return true;
    return false;
}

/* Our own CSV ends with the model's values, which may have any heading. */
static void ignore_value_columns(Header *header) {
    const size_t role = header->columns[COLUMN_ROLE].place, action = header->columns[COLUMN_ACTION].place;
    for (size_t i = header->key_count; role < action && i-- > 0;)
        if (header->keys[i].place > action) header_drop_key(header, i);
    header->columns[COLUMN_TIME].place = 0;
    header->columns[COLUMN_STAMP].place = 0;
    header->columns[COLUMN_FRAME].place = 0;
    memset(header->twins, 0, sizeof header->twins);
}

/* A log may well have two clocks or counters, of which the first is read. Their headings then differ. */
static bool check_twins(const LogTable *table) {
    const Header *header = &table->header;
    for (Meaning meaning = 0; meaning < COLUMN_TRACE; meaning++) {
        const Column *first = &header->columns[meaning], *twin = &header->twins[meaning];
        const bool is_read = first->place && (meaning < COLUMN_QX || header_has(header, COLUMN_QW));
        const bool may_be_two = meaning >= COLUMN_STEP && meaning <= COLUMN_FRAME;
        if (is_read && twin->place && (!may_be_two || text_is_like(first->heading, twin->heading)))
            return table_refuse_twin(table, first->heading, twin->heading);
    }
    return true;
}

static bool read_length_units(LogTable *table) {
    const Header *header = &table->header;
    if (!header_has_point(header)) return true;
    table->x = header_has_pair(header, COLUMN_X) ? COLUMN_X : COLUMN_WORLD_X;
    const Column *axes = &header->columns[table->x];
    Coordinates kinds[2];
    for (size_t axis = 0; axis < 2; axis++) {
        const Column *stated = *axes[axis].unit ? &axes[axis] : &axes[1 - axis];
        kinds[axis] = header_has_pair(header, COLUMN_WORLD_X) ? COORDINATES_CELLS : COORDINATES_EITHER;
        table->scales[axis] = 1;
        if (!column_length_unit(stated, &kinds[axis], &table->scales[axis]))
            return table_error(table, stated->heading,
                               "unknown unit of length; known: cells, m, cm, mm, km, ft");
    }
    table->coordinates = kinds[0];
    return kinds[0] == kinds[1] ||
           table_error(table, axes[1].heading, "one of 'x' and 'y' counts cells, and the other does not");
}

/* The first field of the column that is not `unset`, nor empty; empty if there is none. */
static Text first_set(const LogTable *table, Meaning meaning, const char *unset) {
    LogTable ahead = *table;
    while (header_has(&table->header, meaning) && table_next_row(&ahead)) {
        const Text text = table_field(&ahead, meaning);
        if (text.length && !text_is(text, unset)) return text;
    }
    return (Text){0};
}

/* A ROS header's stamp goes before the time of arrival, unless its node left it at 0. */
static bool read_clock(LogTable *table) {
    const bool has_stamps =
        first_set(table, COLUMN_STAMP, header_has(&table->header, COLUMN_TIME) ? "0" : "").length;
    table->clock = has_stamps ? COLUMN_STAMP : COLUMN_TIME;
    const Column *column = &table->header.columns[table->clock];
    const Text first = first_set(table, table->clock, "");
    if (!first.length) return true;
    table->reader->file->has_times = true;
    table->time_unit = time_unit_by_size(first);
    if (strcmp(column->unit, "s") != 0) table->header.columns[COLUMN_NANOSECONDS].place = 0;
    if (field_is_time_of_day(first)) table->first_date = first_set(table, COLUMN_DATE, "");
    const bool is_number = field_to_number(first, &(double){0}, &(bool){false});
    return !is_number || column_time_unit(column, &table->time_unit) ||
           table_error(table, column->heading, "unknown unit of time; known: h, min, s, ms, us, ns");
}

static void warn_of_frame(const LogTable *table) {
    const Text frame = first_set(table, COLUMN_FRAME, "");
    if (!frame.length) return;
    g_autofree char *name = g_ascii_strdown(frame.start, (gssize)frame.length);
    if (!strstr(name, "map") && !strstr(name, "world"))
        diag_warning(table->reader->diagnostics, text_span(table->reader->file->source, frame),
                     "poses in the frame '%.*s' are read as if they were in the map's", TEXT_SHOWN(frame));
}

bool table_read_layout(LogTable *table) {
    PlanFile *file = table->reader->file;
    if (!find_header(table) && !find_tum(table) && !find_action_header(table)) return true;
    file->is_ours = is_ours(table);
    if (file->is_ours) ignore_value_columns(&table->header);
    if (!read_value_columns(table) || !check_twins(table)) return false;
    if (!(file->is_ours && header_has(&table->header, COLUMN_STATE)) && !read_length_units(table))
        return false;
    file->foreign_actions = table->coordinates != COORDINATES_NONE && !file->is_ours;
    warn_of_frame(table);
    return read_clock(table);
}
