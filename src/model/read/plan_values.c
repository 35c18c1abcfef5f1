#include "model/read/plan_values.h"

#include "model/robot.h"
#include <math.h>

enum { MOST_COLUMNS_NAMED = 30 };

static const double MOST_RADIANS = 2 * G_PI + 0.01; /* of a yaw without a unit */
static const double ROUNDING = 0.01;                /* in radians: what a log's decimals may be off by */

static const Variable *variable_at(const PlanReader *reader, size_t index) {
    return signature_variable(reader->model->vocabulary.signature, reader->file->variables[index]);
}

void plan_reader_list_variables(const PlanReader *reader) {
    PlanFile *file = reader->file;
    if (!reader->model || !reader->model->grid) return;
    const Signature *signature = reader->model->vocabulary.signature;
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(VariableId));
    for (VariableId id = 0; id < signature_size(signature); id++)
        if (signature_variable(signature, id)->is_robot_variable) g_array_append_val(ids, id);
    file->variables = arena_copy(file->arena, ids->data, ids->len * sizeof(VariableId));
    file->variable_count = ids->len;
}

/* The index of `heading` among the file's variables, if some robot turns; else their number. */
static size_t find_heading(const PlanReader *reader) {
    const size_t count = reader->file->variable_count;
    if (!count || !plan_reader_has_action(reader, "turn-left")) return count;
    size_t index = 0;
    while (index < count && strcmp(variable_at(reader, index)->name, "heading") != 0) index++;
    return index;
}

static bool parse_value(const Variable *variable, const char *text, Value *value) {
    const Text field = {text, strlen(text)};
    bool truth = false;
    double number = 0;
    if (variable->sort.kind == SORT_SYMBOL) return (*value = variable_symbol_like(variable, text));
    const bool is_value = variable->sort.kind == SORT_BOOL
                              ? text_to_truth(field, &truth)
                              : field_to_number(field, &number, &(bool){false}) && number == floor(number) &&
                                    fabs(number) <= LIMIT_ROBOT_VALUE;
    if (is_value) *value = truth + (Value)number;
    return is_value;
}

static Value *values_of(const PlanFile *file, PlanStep *step) {
    if (step->values) return step->values;
    step->values = ARENA_NEW(file->arena, Value, file->variable_count);
    for (size_t i = 0; i < file->variable_count; i++) step->values[i] = UNSTATED;
    return step->values;
}

/* In our own CSV the values follow the action. Elsewhere a time, a step and the like keep their meaning, but
 * for a state's name beside a position, which a grid does not read. */
static bool may_hold_value(const LogTable *table, size_t place) {
    const Header *header = &table->header;
    if (table->reader->file->is_ours) return place > header->columns[COLUMN_ACTION].place;
    for (Meaning meaning = 0; meaning < COLUMN_YAW; meaning++)
        if (header->columns[meaning].place == place)
            return meaning == COLUMN_STATE && header_has_point(header);
    return true;
}

static void take_column(Header *header, size_t place) {
    for (size_t i = header->key_count; i-- > 0;)
        if (header->keys[i].place == place) header_drop_key(header, i);
    for (Meaning meaning = COLUMN_STATE; meaning <= COLUMN_QW; meaning++) {
        Column *column = &header->columns[meaning], *twin = &header->twins[meaning];
        if (column->place != place && twin->place != place) continue;
        if (column->place == place) *column = *twin;
        *twin = (Column){0};
    }
}

/* How well a heading names a variable, from the worst to the best. */
typedef enum Naming { NAMES_NOT, NAMES_LOOSELY, NAMES_PLAINLY, NAMES_WITH_PREFIX } Naming;

static bool is_model_name(const LogTable *table, Text heading) {
    g_autofree char *name = g_strndup(heading.start, heading.length);
    return signature_find(table->reader->model->vocabulary.signature, name, &(VariableId){0});
}

static bool is_key(const Header *header, size_t place) {
    for (size_t i = 0; i < header->key_count; i++)
        if (header->keys[i].place == place) return true;
    return false;
}

static Naming naming_of(const LogTable *table, size_t place, Text heading, const char *name) {
    const Text prefix = {VALUE_HEADING_PREFIX, strlen(VALUE_HEADING_PREFIX)}, own = {name, strlen(name)};
    if (text_equal((Text){heading.start, MIN(heading.length, prefix.length)}, prefix) &&
        text_equal(text_after(heading, prefix.length), own))
        return NAMES_WITH_PREFIX;
    if (text_equal(heading, own)) return NAMES_PLAINLY;
    if (table->reader->file->is_ours || is_model_name(table, heading)) return NAMES_NOT;
    if (text_is_like(heading, own)) return NAMES_PLAINLY;
    return heading_means(heading, name) && !is_key(&table->header, place) ? NAMES_LOOSELY : NAMES_NOT;
}

/* The column that names the variable best, or 0. Two that do so alike are an error. */
static bool find_column(const LogTable *table, const GArray *headings, const char *name, size_t *found) {
    Naming best = NAMES_NOT;
    Text first = {0}, twin = {0};
    for (size_t place = 1; place <= headings->len; place++) {
        const Text heading = text_trimmed(g_array_index(headings, Text, place - 1));
        const Naming naming =
            may_hold_value(table, place) ? naming_of(table, place, heading, name) : NAMES_NOT;
        if (naming > best)
            best = naming, *found = place, first = heading, twin = (Text){0};
        else if (naming == best && best != NAMES_NOT)
            twin = heading;
    }
    return !twin.start || table_refuse_twin(table, first, twin);
}

bool table_find_values(LogTable *table, const GArray *headings) {
    const PlanReader *reader = table->reader;
    Header *header = &table->header;
    size_t *places = ARENA_NEW(reader->file->arena, size_t, reader->file->variable_count);
    for (size_t i = 0; i < reader->file->variable_count; i++) {
        if (!find_column(table, headings, variable_at(reader, i)->name, &places[i])) return false;
        if (places[i]) take_column(header, places[i]);
    }
    header->value_places = places;
    header->value_count = reader->file->variable_count;
    table->heading = find_heading(reader);
    if (table->heading == header->value_count || reader->file->is_ours)
        header->columns[COLUMN_YAW].place = header->columns[COLUMN_QW].place = 0;
    table->radians = 1;
    return !header_has(header, COLUMN_YAW) ||
           column_angle_unit(&header->columns[COLUMN_YAW], &table->radians) ||
           table_error(table, header->columns[COLUMN_YAW].heading, "unknown unit of angle; known: rad, deg");
}

/* A ROS message has many fields of its own, so there the heading must mention what it may hold. */
static bool may_be_meant(const LogTable *table, Text heading) {
    const Header *header = &table->header;
    for (size_t i = 0; i < header->value_count; i++) {
        const bool has_angle =
            i == table->heading && (header_has(header, COLUMN_YAW) || header_has(header, COLUMN_QW));
        const bool lacks_column = !header->value_places[i] && !has_angle;
        if ((lacks_column && !header->is_ros) ||
            heading_mentions(heading, variable_at(table->reader, i)->name))
            return true;
    }
    return table->heading < header->value_count &&
           (heading_mentions(heading, "yaw") || heading_mentions(heading, "theta"));
}

static bool is_name_of_unstated(const LogTable *table, Text heading) {
    for (size_t i = 0; i < table->header.value_count; i++)
        if (!table->header.value_places[i] && text_is(heading, variable_at(table->reader, i)->name))
            return true;
    return false;
}

void table_note_unread_values(const LogTable *table, const GArray *headings) {
    PlanFile *file = table->reader->file;
    g_autoptr(GString) names = g_string_new(NULL);
    size_t count = 0;
    for (size_t place = 1; !file->is_ours && place <= headings->len; place++) {
        const Text heading = text_trimmed(g_array_index(headings, Text, place - 1));
        const bool is_unread = header_reads(&table->header, place) ? is_name_of_unstated(table, heading)
                                                                   : may_be_meant(table, heading);
        if (heading.length && is_unread && ++count <= MOST_COLUMNS_NAMED)
            g_string_append_printf(names, "%s'%.*s'", names->len ? ", " : "", TEXT_SHOWN(heading));
    }
    if (count > MOST_COLUMNS_NAMED)
        g_string_append_printf(names, " and %zu more", count - MOST_COLUMNS_NAMED);
    if (count)
        file->note = arena_format(file->arena,
                                  "No value of the robot is read from the column%s %s of %s; a variable's is "
                                  "headed NAME or " VALUE_HEADING_PREFIX "NAME.",
                                  count > 1 ? "s" : "", names->str, file->source->name);
}

/* An empty field, or none, is 0. */
static bool read_angle_part(const LogTable *table, Meaning meaning, double *value) {
    const Text field = table_field(table, meaning);
    *value = 0;
    return !field.length || field_to_number(field, value, &(bool){false}) ||
           table_error(table, field, "expected a number in the column '%.*s'",
                       TEXT_SHOWN(table->header.columns[meaning].heading));
}

/* Each of these two gives radians, and leaves `yaw` alone if the row has none. */
static bool read_yaw(const LogTable *table, double *yaw) {
    const Text field = table_field(table, COLUMN_YAW);
    double angle;
    if (!field.length) return true;
    if (!read_angle_part(table, COLUMN_YAW, &angle)) return false;
    *yaw = angle * table->radians;
    return *table->header.columns[COLUMN_YAW].unit || fabs(angle) <= MOST_RADIANS ||
           table_error(table, field,
                       "this yaw is more than a turn in radians; head its column 'yaw (deg)' or 'yaw (rad)'");
}

static bool read_quaternion(const LogTable *table, double *yaw) {
    double x, y, z, w;
    if (!header_has(&table->header, COLUMN_QW) || !header_has(&table->header, COLUMN_QZ)) return true;
    if (!read_angle_part(table, COLUMN_QX, &x) || !read_angle_part(table, COLUMN_QY, &y) ||
        !read_angle_part(table, COLUMN_QZ, &z) || !read_angle_part(table, COLUMN_QW, &w))
        return false;
    if (x != 0 || y != 0 || z != 0 || w != 0)
        *yaw = atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z);
    return true;
}

/* A yaw turns left from the world's x axis. */
static Symbol nearest_heading(const Grid *grid, double yaw) {
    const long left_turns = lround(remainder(yaw - grid->origin_yaw, 2 * G_PI) / G_PI_2);
    return symbol_intern(robot_heading_names[(HEADING_RIGHT + HEADING_COUNT - left_turns) % HEADING_COUNT]);
}

/* Halfway between two headings, a yaw agrees with both. */
static bool face_yaw(const LogTable *table, Meaning source, double yaw, PlanStep *step) {
    if (!isfinite(yaw)) return true;
    const Grid *grid = table->reader->model->grid;
    Value *heading = &values_of(table->reader->file, step)[table->heading];
    if (*heading == UNSTATED) *heading = nearest_heading(grid, yaw);
    return *heading == nearest_heading(grid, yaw - ROUNDING) ||
           *heading == nearest_heading(grid, yaw + ROUNDING) ||
           table_error(table, table_field(table, source),
                       "by this %s the robot faces %s, but by another column %s",
                       source == COLUMN_YAW ? "yaw" : "quaternion", symbol_name(nearest_heading(grid, yaw)),
                       symbol_name((Symbol)*heading));
}

static bool refuse_value(const LogTable *table, size_t index, Text field) {
    if (index == table->heading && field_to_number(field, &(double){0}, &(bool){false}))
        return table_error(
            table, field,
            "a heading is up, right, down or left; for an angle that turns left from the x axis, "
            "head the column 'yaw (rad)' or 'yaw (deg)'");
    return table_error(table, field, "this is no value of '%s'%s", variable_at(table->reader, index)->name,
                       table->reader->file->is_ours ? "" : "; if the column means something else, rename it");
}

bool table_read_values(const LogTable *table, PlanStep *step) {
    const PlanReader *reader = table->reader;
    for (size_t i = 0; i < table->header.value_count; i++) {
        const Text field = table_field_at(table, table->header.value_places[i]);
        if (field.length && !parse_value(variable_at(reader, i), field_to_name(field, reader->file->arena),
                                         &values_of(reader->file, step)[i]))
            return refuse_value(table, i, field);
    }
    double yaw = NAN, turn = NAN;
    return read_yaw(table, &yaw) && face_yaw(table, COLUMN_YAW, yaw, step) && read_quaternion(table, &turn) &&
           face_yaw(table, COLUMN_QZ, turn, step);
}

bool result_read_values(const PlanReader *reader, const Document *document, const Node *values,
                        PlanStep *step) {
    for (size_t i = 0; values && i < reader->file->variable_count; i++) {
        const Variable *variable = variable_at(reader, i);
        const Node *node = node_get_given(values, variable->name);
        if (node && (node->kind != NODE_SCALAR ||
                     !parse_value(variable, node->text, &values_of(reader->file, step)[i])))
            return document_error(document, node, "this is no value of '%s'", variable->name);
    }
    return true;
}
