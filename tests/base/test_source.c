#include "base/diagnostics.h"
#include "support/support.h"
#include <string.h>
#include <unistd.h>

static void assert_mended(const char *bytes, size_t length, const char *expected) {
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(Source) source = source_new("f", bytes, length, &diagnostics);
    assert_non_null(source);
    assert_string_equal(source->text, expected);
    assert_int_equal(source->length, strlen(expected));
}

#define ASSERT_MENDED(bytes, expected) assert_mended(bytes, sizeof(bytes) - 1, expected)

static void text_is_mended(G_GNUC_UNUSED void **state) {
    ASSERT_MENDED("", "");
    ASSERT_MENDED("```yaml\nx\n```\n", "       \nx\n   \n");
    ASSERT_MENDED("x\r\ny\rz\n", "x\ny\nz\n");
    ASSERT_MENDED("\xEF\xBB\xBFx\u00A0=\u2009\u200Bé", "x = é");
    ASSERT_MENDED("\xFF\xFEx\0\r\0\n\0", "x\n");
    ASSERT_MENDED("\xFE\xFF\0x", "x");
}

static void another_encoding_is_named(G_GNUC_UNUSED void **state) {
    g_auto(Diagnostics) diagnostics = {0};
    assert_null(source_new("f", "x\r\ncaf\xE9", 7, &diagnostics));
    assert_string_equal(diagnostics.error,
                        "f:2:4: error: byte 0xE9 is not UTF-8 text; save the file as UTF-8\n  caf\n     ^\n");
}

static void a_file_past_the_limit_is_refused(G_GNUC_UNUSED void **state) {
    g_auto(Diagnostics) diagnostics = {0};
    const char *path = scratch_file("huge", "");
    assert_int_equal(truncate(path, 257 << 20), 0);
    assert_null(source_load(path, NO_SPAN, &diagnostics));
    assert_contains(diagnostics.error, "limit of 256 MB");
}

static void the_nearest_name_is_offered(G_GNUC_UNUSED void **state) {
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(Source) source = source_new("f", "é Dok", 6, &diagnostics);
    diag_unknown(&diagnostics, span_at(source, 3, 3), "region", "Dok", (const char *[]){"vault", "dock"}, 2);
    assert_string_equal(diagnostics.error,
                        "f:1:3: error: unknown region 'Dok'; did you mean 'dock'?\n  é Dok\n    ^\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_mended),
        cmocka_unit_test(another_encoding_is_named),
        cmocka_unit_test(a_file_past_the_limit_is_refused),
        cmocka_unit_test(the_nearest_name_is_offered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
