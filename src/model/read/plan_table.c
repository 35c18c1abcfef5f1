/* A plan from a CSV, whose header names `x` and `y` or `state`, or from a log with one step on each line. */
#include "model/read/plan_formats.h"
#include "model/read/rows.h"
#include <string.h>

typedef enum Column {
    X,
    Y,
    WORLD_X,
    WORLD_Y,
    STATE,
    ACTION,
    STEP,
    TRACE,
    ROLE,
    PROPERTY,
    COLUMN_COUNT
} Column;

static const char *const headings[COLUMN_COUNT] = {"x",      "y",    "world_x", "world_y", "state",
                                                   "action", "step", "trace",   "role",    "property"};

enum { ROWS_ABOVE_HEADER = 50 }; /* titles and comments */

typedef struct Table {
    Plan *plan;
    Diagnostics *diagnostics;
    Rows rows;
    GArray *fields;
    char separator;
    size_t columns[COLUMN_COUNT]; /* from 1; 0 if there is none */
} Table;

#define error_at(table, text, ...)                                                                           \
    diag_error((table)->diagnostics, text_span((table)->plan->source, text), __VA_ARGS__)

static Text field_at(const Table *table, size_t index) {
    return index < table->fields->len ? g_array_index(table->fields, Text, index)
                                      : text_after(table->rows.text, table->rows.text.length);
}

static Text field(const Table *table, Column column) { return field_at(table, table->columns[column] - 1); }

/* "X", "# x" and "x (m)" all head the column `x`. */
static bool heads(Text text, const char *heading) {
    if (text.length && *text.start == '#') text = text_after(text, 1);
    Text rest = text;
    text = text_take_until(&rest, '(');
    return text_is(text_trimmed(text_take_until(&text, '[')), heading);
}

static bool has(const Table *table, Column first) {
    return table->columns[first] && table->columns[first + 1];
}

static bool is_header(Table *table, bool first_row, Text *repeated) {
    row_split(table->rows.text, table->separator = row_separator(table->rows.text), table->fields);
    memset(table->columns, 0, sizeof table->columns);
    size_t known = 0, hashes = table->separator == ' ' && text_is(field_at(table, 0), "#");
    for (size_t i = hashes; i < table->fields->len; i++)
        for (Column column = 0; column < COLUMN_COUNT; column++) {
            if (!heads(field_at(table, i), headings[column])) continue;
            if (!table->columns[column])
                table->columns[column] = i + 1 - hashes, known++;
            else if (column <= Y && !table->columns[ROLE]) /* our own CSV ends with the model's values */
                *repeated = field_at(table, i);
        }
    if (table->separator == ' ' && row_is_comment(table->rows.text) && known + hashes < table->fields->len)
        return false;
    return has(table, X) || has(table, WORLD_X) ||
           (table->columns[STATE] && !row_is_comment(table->rows.text) && (first_row || known > 1));
}

/* Leaves `rows` on the header, or at the start if there is none. */
static bool find_header(Table *table, Text *repeated) {
    const Rows start = table->rows;
    for (size_t i = 0; i <= ROWS_ABOVE_HEADER && rows_next(&table->rows); i++) {
        *repeated = (Text){0};
        if (is_header(table, i == 0, repeated)) return true;
    }
    table->rows = start;
    return false;
}

static bool next_row(Table *table) {
    while (rows_next(&table->rows))
        if (!row_is_comment(table->rows.text)) {
            row_split(table->rows.text, table->separator ? table->separator : row_separator(table->rows.text),
                      table->fields);
            return true;
        }
    return false;
}

/* Undoes doubled quotes, and the apostrophe that keeps a spreadsheet from running a field. */
static const char *keep_name(const Table *table, Text text) {
    if (!text.length) return NULL;
    if (text.length > 1 && *text.start == '\'' && strchr("=+-@", text.start[1])) text = text_after(text, 1);
    char *name = arena_alloc(table->plan->arena, text.length + 1), *to = name;
    for (size_t i = 0; i < text.length; i++) {
        *to++ = text.start[i];
        i += text.start[i] == '"' && text.start[i + 1] == '"';
    }
    return name;
}

static bool read_number(const Table *table, Column column, double *value) {
    const Text text = field(table, column);
    return field_to_number(text, value, &table->plan->has_decimals) ||
           error_at(table, text, "expected a number in the column '%s'", headings[column]);
}

/* A row as --csv writes it. Its `x` and `y` may be a graph's own values, which need not be numbers. */
static void read_own_cell(const Table *table, PlanStep *step) {
    bool has_decimals = false;
    if (field_to_number(field(table, X), &step->x, &has_decimals) &&
        field_to_number(field(table, Y), &step->y, &has_decimals))
        step->coordinates = COORDINATES_CELLS;
}

/* Other programs give `action` other meanings, so beside their coordinates it does not count. */
static bool add_row(const Table *table) {
    PlanStep step = {.line = table->rows.line, .column = 1, .state = keep_name(table, field(table, STATE))};
    const Column x = has(table, X) ? X : WORLD_X;
    if (has(table, x) && !(step.state && table->columns[ROLE])) {
        step.coordinates = x == WORLD_X ? COORDINATES_METRES : COORDINATES_EITHER;
        if (!read_number(table, x, &step.x) || !read_number(table, x + 1, &step.y)) return false;
    } else if (step.state) {
        step.action = keep_name(table, field(table, ACTION));
        read_own_cell(table, &step);
    } else {
        return error_at(table, field(table, STATE), "expected a name in the column 'state'");
    }
    return plan_add_step(table->plan, step, table->diagnostics);
}

/* What tells the rows of one trace from the others. */
static void write_identity(const Table *table, GString *out) {
    g_string_truncate(out, 0);
    for (Column column = TRACE; column <= PROPERTY; column++) {
        const Text text = field(table, column);
        g_string_append_c(g_string_append_len(out, text.start, (gssize)text.length), '\n');
    }
}

static void choose_trace(Table *table, const char *name, GString *chosen) {
    const Rows start = table->rows;
    for (bool first = true; next_row(table); first = false) {
        const Text trace = field(table, TRACE);
        const bool named = trace.length == strlen(name) && memcmp(trace.start, name, trace.length) == 0;
        if (first || named) write_identity(table, chosen);
        if (named || !table->columns[TRACE]) break;
    }
    table->rows = start;
}

/* Each trace counts its steps from the same number, so a sheet that was sorted, filtered or mistyped does not
 * pass for another plan. */
typedef struct Numbering {
    GHashTable *due; /* by identity */
    double first;
} Numbering;

static bool check_order(const Table *table, const char *identity, Numbering *numbering) {
    double number;
    if (!field_to_number(field(table, STEP), &number, &(bool){false})) return true;
    if (!g_hash_table_size(numbering->due)) numbering->first = number;
    double *due = g_hash_table_lookup(numbering->due, identity);
    if (!due)
        g_hash_table_insert(numbering->due, g_strdup(identity),
                            due = g_memdup2(&numbering->first, sizeof *due));
    if (number != *due)
        return error_at(table, field(table, STEP),
                        "expected step %g%s; a plan has a row for each step, in order", *due,
                        table->columns[TRACE] ? " for a row with this trace and role" : "");
    ++*due;
    return true;
}

static bool read_rows(Table *table, const char *trace) {
    g_autoptr(GString) chosen = g_string_new(NULL), identity = g_string_new(NULL);
    g_autoptr(GHashTable) due = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Numbering numbering = {.due = due};
    choose_trace(table, trace, chosen);
    while (next_row(table)) {
        write_identity(table, identity);
        if (!check_order(table, identity->str, &numbering) ||
            (g_string_equal(identity, chosen) && !add_row(table)))
            return false;
    }
    return true;
}

/* `x,y`, perhaps in brackets; or a state's name. */
static bool add_line(Table *table) {
    Plan *plan = table->plan;
    PlanStep step = {.line = table->rows.line, .column = 1};
    Text line = text_trimmed(table->rows.text);
    while (line.length && strchr(",;", line.start[line.length - 1])) line.length--;
    const Text name = table->fields->len == 1 ? field_at(table, 0) : line;
    if (name.length > 2 && strchr("([", *name.start) && strchr(")]", name.start[name.length - 1])) {
        const Text inner = {name.start + 1, name.length - 2};
        row_split(inner, row_separator(inner), table->fields);
    }
    const bool numbers = field_to_number(field_at(table, 0), &step.x, &plan->has_decimals) &&
                         field_to_number(field_at(table, 1), &step.y, &plan->has_decimals);
    if (numbers && table->fields->len > 2)
        return error_at(table, field_at(table, 2),
                        "with more than two columns, a header must name 'x' and 'y'");
    step.coordinates = numbers ? COORDINATES_EITHER : COORDINATES_NONE;
    step.state = keep_name(table, name);
    return plan_add_step(plan, step, table->diagnostics);
}

bool plan_read_table(Plan *plan, const char *trace, Diagnostics *diagnostics) {
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(Text));
    Table table = {
        .plan = plan, .diagnostics = diagnostics, .rows.rest = text_of(plan->source), .fields = fields};
    Text repeated = {0};
    if (find_header(&table, &repeated))
        return repeated.start ? error_at(&table, repeated, "two columns have this heading")
                              : read_rows(&table, trace);
    table.separator = '\0';
    while (next_row(&table))
        if (g_ascii_strncasecmp(table.rows.text.start, "sep=", 4) != 0 && !add_line(&table)) return false;
    return true;
}
