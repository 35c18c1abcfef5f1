# Each tests/**/test_*.c is one cmocka program, run from the top folder. The other C files under tests/
# are shared by all of them. ONLY=tests/base/test_source, or ONLY=tests/base/, runs a part.
TEST_SOURCES    := $(sort $(shell find tests -name '*.c'))
TESTS           := $(basename $(foreach file,$(TEST_SOURCES),$(if $(filter test_%,$(notdir $(file))),$(file))))
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(TESTS:=.c),$(TEST_SOURCES)))
SUPPORT         := $(BUILD)/tests/libsupport.a
CHOSEN_TESTS    := $(filter $(ONLY)%,$(TESTS))
TEST_FLAGS       = -Itests -DPROGRAM_PATH='"$(PROGRAM)"'
SANITIZERS      := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

.PHONY: test check sanitize $(TESTS:%=run/%)
test: packages
	@$(MAKE) $(JOBS) --output-sync check
	@MAKE='$(MAKE)' tests/installed.sh

check: $(CHOSEN_TESTS:%=run/%)

# GCC 12's leak check misreads where the thread-local data of a library opened at run time lies, and can crash.
sanitize:
	@G_SLICE=always-malloc ASAN_OPTIONS=allocator_may_return_null=1:intercept_tls_get_addr=0 \
	    LSAN_OPTIONS=suppressions=$(CURDIR)/tests/foreign-leaks.txt:print_suppressions=0 \
	    $(MAKE) $(JOBS) --output-sync check BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g1 $(SANITIZERS)'

$(TESTS:%=run/%): run/%: $(BUILD)/% $(PROGRAM)
	@$<

$(BUILD)/tests/%.o: CPPFLAGS += $(TEST_FLAGS)

$(SUPPORT): $(SUPPORT_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(TESTS:%=$(BUILD)/%): %: %.o $(SUPPORT) $(LIBRARY)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -lcmocka -o $@

-include $(TEST_SOURCES:%.c=$(BUILD)/%.d)
