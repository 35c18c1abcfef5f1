#include "base/symbol.h"
#include "support/support.h"

static void names_keep_their_numbers_as_the_table_grows(G_GNUC_UNUSED void **state) {
    assert_int_equal(symbol_find("n0"), 0);
    assert_null(symbol_name(0));
    const Symbol first = symbol_intern("n0");
    for (int i = 1; i < 70000; i++) {
        char name[16];
        g_snprintf(name, sizeof name, "n%d", i);
        assert_string_equal(symbol_name(symbol_intern(name)), name);
    }
    assert_int_equal(symbol_intern(NULL) | symbol_find(NULL), 0);
    assert_int_equal(symbol_intern("n0"), first);
    assert_int_equal(symbol_find("n0"), first);
    assert_string_equal(symbol_name(first), "n0");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_keep_their_numbers_as_the_table_grows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
