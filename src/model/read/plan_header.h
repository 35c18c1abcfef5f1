/* What the columns of a log mean, by their headings. */
#pragma once

#include "model/plan_steps.h"
#include "model/read/text.h"

typedef enum Meaning {
    COLUMN_X,
    COLUMN_Y,
    COLUMN_WORLD_X,
    COLUMN_WORLD_Y,
    COLUMN_STATE,
    COLUMN_ACTION,
    COLUMN_STEP,
    COLUMN_TIME,
    COLUMN_STAMP,       /* a ROS header's, which goes before the time at which the message arrived */
    COLUMN_NANOSECONDS, /* to add to a time in whole seconds */
    COLUMN_DATE,        /* to add to a time of day */
    COLUMN_FRAME,       /* of coordinates */
    COLUMN_YAW,
    COLUMN_QX, /* a quaternion */
    COLUMN_QY,
    COLUMN_QZ,
    COLUMN_QW,
    COLUMN_TRACE,
    COLUMN_ROLE,
    COLUMN_PROPERTY,
    COLUMN_ID,  /* tells runs apart, or numbers the rows */
    COLUMN_RUN, /* any other heading that tells runs apart */
    MEANING_COUNT
} Meaning;

typedef struct Column {
    Meaning meaning;
    size_t place; /* among the fields, from 1; 0 if there is no such column */
    Text heading;
    int rank;      /* of two columns with one meaning, the lower counts */
    char unit[16]; /* in lower case: as written, or as the format implies; may be empty */
} Column;

enum { MOST_KEYS = 16 };

typedef struct Header {
    Column columns[MEANING_COUNT];
    Column twins[MEANING_COUNT]; /* for each, a later column of the same rank, if any */
    Column keys[MOST_KEYS];      /* those from COLUMN_TRACE on, in the file's order */
    size_t key_count;
    size_t field_count, known_count;
    const size_t *value_places; /* for each of the file's variables; 0 if it has no column */
    size_t value_count;
    bool is_ros; /* as `rostopic echo -p` writes it */
} Header;

/* From the fields of a row, as Text. It is all unknown if the row is no header. */
void header_read(Header *header, const Text *fields, size_t count);
/* Takes a column that tells runs apart out of `keys`. */
void header_drop_key(Header *header, size_t index);

static inline bool header_has(const Header *header, Meaning meaning) {
    return header->columns[meaning].place;
}

/* `x` is COLUMN_X or COLUMN_WORLD_X. */
static inline bool header_has_pair(const Header *header, Meaning x) {
    return header_has(header, x) && header_has(header, x + 1);
}

static inline bool header_has_point(const Header *header) {
    return header_has_pair(header, COLUMN_X) || header_has_pair(header, COLUMN_WORLD_X);
}

/* Whether a column has a meaning. */
bool header_reads(const Header *header, size_t place);

/* What the words of an unknown heading suggest. */
bool heading_suggests_time(Text heading);
bool heading_suggests_id(Text heading);
/* Whether the name's words are among the heading's. */
bool heading_mentions(Text heading, const char *name);
/* Whether the heading adds only a unit or a plain prefix to them, as `robot_battery (%)` does. */
bool heading_means(Text heading, const char *name);

/* Each is false for a unit that it does not know, and leaves its outputs alone if the column has none. */
bool column_length_unit(const Column *column, Coordinates *coordinates, double *metres);
bool column_time_unit(const Column *column, LogTime *unit);
bool column_angle_unit(const Column *column, double *radians);
