#include "model/read/plan_header.h"

#include <string.h>

enum { NAME_SIZE = 96 };

/* Names are in lower case, with `_` for each run of other signs. One that starts with `*` is an ending. */
static const struct {
    Meaning meaning;
    const char *names; /* each between spaces */
    const char *unit;
} headings[] = {
    {COLUMN_X, " x ", ""},
    {COLUMN_Y, " y ", ""},
    {COLUMN_X, " pos_x x_pos position_x x_position pose_x ", ""},
    {COLUMN_Y, " pos_y y_pos position_y y_position pose_y ", ""},
    {COLUMN_X, " tx field_x field_position_x field_point_x field_pose_x *pose_position_x *translation_x ",
     "m"},
    {COLUMN_Y, " ty field_y field_position_y field_point_y field_pose_y *pose_position_y *translation_y ",
     "m"},
    {COLUMN_WORLD_X, " world_x ", "m"},
    {COLUMN_WORLD_Y, " world_y ", "m"},
    {COLUMN_STATE, " state ", ""},
    {COLUMN_ACTION, " action ", ""},
    {COLUMN_STEP, " step timestep time_step ", ""},
    {COLUMN_TIME, " t time timestamp time_stamp stamp ", ""},
    {COLUMN_TIME, " sec secs seconds stamp_sec stamp_secs ", "s"},
    {COLUMN_TIME, " ts elapsed elapsed_time time_elapsed sim_time ros_time unix_time datetime date_time ",
     ""},
    {COLUMN_TIME, " ms millis milliseconds ", "ms"},
    {COLUMN_STAMP, " *header_stamp ", ""},
    {COLUMN_STAMP, " *header_stamp_sec *header_stamp_secs ", "s"},
    {COLUMN_NANOSECONDS, " nsec nsecs nanosec *stamp_nsec *stamp_nsecs *stamp_nanosec ", ""},
    {COLUMN_DATE, " date ", ""},
    {COLUMN_YAW,
     " yaw theta pose_yaw pose_theta robot_yaw robot_theta yaw_angle theta_angle robot_yaw_angle ", ""},
    {COLUMN_YAW, " field_theta field_pose_theta field_yaw field_pose_yaw ", "rad"},
    {COLUMN_QX, " qx *orientation_x *rotation_x ", ""},
    {COLUMN_QY, " qy *orientation_y *rotation_y ", ""},
    {COLUMN_QZ, " qz *orientation_z *rotation_z ", ""},
    {COLUMN_QW, " qw *orientation_w *rotation_w ", ""},
    {COLUMN_TRACE, " trace ", ""},
    {COLUMN_ROLE, " role ", ""},
    {COLUMN_PROPERTY, " property ", ""},
    {COLUMN_FRAME, " *header_frame_id ", ""},
    {COLUMN_ID, " id name file log path serial serial_number serialnumber uuid ", ""},
    {COLUMN_RUN, " *child_frame_id ", ""},
};

/* `run`, and also `run_id`, `runId` or `run name`. */
static const char *const run_words[] = {
    "run",        "robot",      "agent", "episode", "trace", "trial", "track", "traj",
    "path",       "trajectory", "plan",  "route",   "log",   "file",  "trip",  "seed",
    "experiment", "mission",    "drone", "vehicle", "uav",   "agv",   "bot",   "rollout",
    "session",    "attempt",    "amr",   "ugv",     "auv",   "rover", "device"};
static const char run_endings[] = "  id no nr num number name index idx ";

static const struct {
    const char *names;
    double metres; /* 0 for cells */
} length_units[] = {
    {" m metre metres meter meters ", 1},
    {" cm ", 0.01},
    {" mm ", 0.001},
    {" km ", 1000},
    {" ft feet ", 0.3048},
    {" cell cells grid col column row ", 0},
};

static const struct {
    const char *names;
    LogTime length;
} time_units[] = {
    {" s sec secs second seconds ", SECOND},
    {" ms msec millis milliseconds ", SECOND / 1000},
    {" us µs μs usec micros microseconds ", 1000},
    {" ns nsec nanos nanoseconds ", 1},
    {" min minutes ", 60 * SECOND},
    {" h hours ", 3600 * SECOND},
};

static bool is_listed(const char *names, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = names + 1; *at; at = strchr(at, ' ') + 1) {
        const char *end = strchr(at, ' ');
        const bool is_ending = *at == '*';
        const size_t size = (size_t)(end - at) - is_ending;
        if ((is_ending ? size <= length : size == length) &&
            memcmp(end - size, name + length - size, size) == 0)
            return true;
    }
    return false;
}

bool column_length_unit(const Column *column, Coordinates *coordinates, double *metres) {
    for (size_t i = 0; i < G_N_ELEMENTS(length_units); i++) {
        if (!is_listed(length_units[i].names, column->unit)) continue;
        *coordinates = length_units[i].metres > 0 ? COORDINATES_METRES : COORDINATES_CELLS;
        *metres = length_units[i].metres > 0 ? length_units[i].metres : 1;
        return true;
    }
    return !*column->unit;
}

bool column_time_unit(const Column *column, LogTime *unit) {
    for (size_t i = 0; i < G_N_ELEMENTS(time_units); i++) {
        if (!is_listed(time_units[i].names, column->unit)) continue;
        *unit = time_units[i].length;
        return true;
    }
    return !*column->unit;
}

bool column_angle_unit(const Column *column, double *radians) {
    if (is_listed(" deg degree degrees ° ", column->unit))
        *radians = G_PI / 180;
    else if (is_listed(" rad radian radians ", column->unit))
        *radians = 1;
    else
        return !*column->unit;
    return true;
}

static void normalise(Text text, char *name, size_t size) {
    size_t length = 0;
    for (size_t i = 0; i < text.length && length + 1 < size; i++) {
        if (g_ascii_isalnum(text.start[i]) || text.start[i] & 0x80)
            name[length++] = g_ascii_tolower(text.start[i]);
        else if (length && name[length - 1] != '_')
            name[length++] = '_';
    }
    name[length - (length && name[length - 1] == '_')] = '\0';
}

/* `timeMs` as `time_ms`. */
static void normalise_words(Text text, char *name, size_t size) {
    g_autoptr(GString) spaced = g_string_new(NULL);
    for (size_t i = 0; i < text.length; i++) {
        if (i && g_ascii_islower(text.start[i - 1]) && g_ascii_isupper(text.start[i]))
            g_string_append_c(spaced, ' ');
        g_string_append_c(spaced, text.start[i]);
    }
    normalise((Text){spaced->str, spaced->len}, name, size);
}

bool heading_suggests_time(Text heading) {
    char name[NAME_SIZE];
    normalise_words(heading, name, sizeof name);
    return g_regex_match_simple("time|stamp|clock|elapsed|(^|_)(epoch|utc|date|t|ts|secs?|seconds|at)(_|$)",
                                name, 0, 0);
}

bool heading_suggests_id(Text heading) {
    char name[NAME_SIZE];
    normalise_words(heading, name, sizeof name);
    return is_listed(" *_id *_no *_nr *_num *_number *_name *_uuid *_serial sn unit tag who ", name);
}

static size_t length_before_unit(Text heading) {
    size_t length = 0;
    while (length < heading.length && !strchr("([", heading.start[length])) length++;
    return length;
}

/* The heading's words before those of the name, and after them. False if it does not have the name's. */
static bool split_at_name(Text heading, const char *name, char before[static NAME_SIZE], const char **after) {
    char wanted[NAME_SIZE];
    normalise_words(heading, before, NAME_SIZE);
    normalise_words((Text){name, strlen(name)}, wanted, sizeof wanted);
    const size_t length = strlen(wanted);
    for (char *at = before; length && (at = strstr(at, wanted)); at++) {
        if ((at > before && at[-1] != '_') || (at[length] && at[length] != '_')) continue;
        *after = at + length + (at[length] == '_');
        *(at - (at > before)) = '\0';
        return true;
    }
    return false;
}

bool heading_mentions(Text heading, const char *name) {
    char before[NAME_SIZE];
    return split_at_name(heading, name, before, &(const char *){NULL});
}

bool heading_means(Text heading, const char *name) {
    char before[NAME_SIZE];
    const char *after;
    return split_at_name((Text){heading.start, length_before_unit(heading)}, name, before, &after) &&
           is_listed("  robot agent current field ", before) &&
           is_listed("  pct percent deg degrees rad radians ", after);
}

static bool tells_runs_apart(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(run_words); i++) {
        if (!g_str_has_prefix(name, run_words[i])) continue;
        const char *ending = name + strlen(run_words[i]);
        if (is_listed(run_endings, ending + (*ending == '_'))) return true;
    }
    return false;
}

static bool look_up(const char *name, Column *column) {
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) {
        if (!is_listed(headings[i].names, name)) continue;
        column->meaning = headings[i].meaning;
        column->rank = (int)i;
        if (!*column->unit) g_strlcpy(column->unit, headings[i].unit, sizeof column->unit);
        return true;
    }
    column->meaning = COLUMN_RUN;
    return tells_runs_apart(name);
}

/* `x_m` and `time/ms`. */
static bool look_up_with_unit(char *name, Column *column) {
    char *last = strrchr(name, '_');
    if (!last || *column->unit) return false;
    *last = '\0';
    g_strlcpy(column->unit, last + 1, sizeof column->unit);
    if (!look_up(name, column)) return false;
    if (column->meaning <= COLUMN_WORLD_Y)
        return column_length_unit(column, &(Coordinates){COORDINATES_NONE}, &(double){0});
    if (column->meaning == COLUMN_YAW) return column_angle_unit(column, &(double){0});
    return column->meaning == COLUMN_TIME && column_time_unit(column, &(LogTime){0});
}

static bool read_heading(Text heading, Column *column) {
    const size_t length = length_before_unit(heading);
    char name[NAME_SIZE], words[NAME_SIZE];
    normalise((Text){heading.start, length}, name, sizeof name);
    normalise_words((Text){heading.start, length}, words, sizeof words);
    normalise(text_after(heading, length), column->unit, sizeof column->unit);
    return g_ascii_isalpha(*name) &&
           (look_up(name, column) || look_up(words, column) || look_up_with_unit(words, column));
}

static void add_column(Header *header, const Column *column) {
    Column *known = &header->columns[column->meaning], *twin = &header->twins[column->meaning];
    header->known_count++;
    if (column->meaning >= COLUMN_TRACE && header->key_count < MOST_KEYS)
        header->keys[header->key_count++] = *column;
    if (!known->place || column->rank < known->rank)
        *known = *column, *twin = (Column){0};
    else if (column->rank == known->rank && (!twin->place || text_is_like(column->heading, known->heading)))
        *twin = *column;
}

void header_read(Header *header, const Text *fields, size_t count) {
    *header = (Header){.field_count = count, .is_ros = count && text_is(fields[0], "%time")};
    for (size_t i = 0; i < count; i++) {
        Column column = {.place = i + 1, .heading = fields[i]};
        if (read_heading(fields[i], &column)) add_column(header, &column);
    }
    for (Meaning clock = COLUMN_TIME; header->is_ros && clock <= COLUMN_STAMP; clock++)
        g_strlcpy(header->columns[clock].unit, "ns", sizeof header->columns[clock].unit);
}

void header_drop_key(Header *header, size_t index) {
    header->key_count--;
    memmove(&header->keys[index], &header->keys[index + 1], (header->key_count - index) * sizeof(Column));
}

bool header_reads(const Header *header, size_t place) {
    for (size_t i = 0; i < header->value_count; i++)
        if (header->value_places[i] == place) return true;
    for (size_t i = 0; i < header->key_count; i++)
        if (header->keys[i].place == place) return true;
    for (Meaning meaning = 0; meaning < MEANING_COUNT; meaning++)
        if (header->columns[meaning].place == place) return true;
    return false;
}
