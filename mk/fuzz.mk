# make fuzz: libFuzzer on every parser, under sanitizers. It needs clang. FUZZ="dts ros" chooses the targets,
# FUZZ_SECONDS the time for each, and -j runs several at once. What it finds stays in $(BUILD)/fuzz/found.
FUZZ         ?= hypertwtl temporal yaml dts movingai ros ddctl plan result mcmt mkn tck
FUZZ_SECONDS ?= 300
FUZZ_CC      ?= clang
FUZZ_BUILD   := $(BUILD)/fuzz
FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard fuzz/*.c))
FUZZ_LINKED  := $(filter $(patsubst %,$(BUILD)/src/%,base/% expr/% logic/% model/% problem/result.o \
                    report/%_read.o report/seen_value.o report/values.o),$(LIBRARY_OBJECTS))

.PHONY: fuzz fuzzer $(FUZZ:%=fuzz/%)
fuzz: $(FUZZ:%=fuzz/%)

fuzzer:
	@$(MAKE) $(JOBS) $(FUZZ_BUILD)/run-fuzzer BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' WARNINGS= \
	    CFLAGS='-O1 -g1 $(SANITIZERS) -fsanitize=fuzzer-no-link'

$(BUILD)/run-fuzzer: $(FUZZ_OBJECTS) $(FUZZ_LINKED)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -Wl,--wrap=source_load,--wrap=source_load_bytes $^ $(LIBRARIES) -o $@

$(FUZZ:%=fuzz/%): fuzz/%: fuzzer $(PROGRAM)
	@mkdir -p $(FUZZ_BUILD)/found
	@fuzz/seed $(PROGRAM) $* $(FUZZ_BUILD)/corpus/$*
	G_SLICE=always-malloc $(FUZZ_BUILD)/run-fuzzer --target=$* $(FUZZ_BUILD)/corpus/$* -max_len=8192 -timeout=20 \
	    -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(FUZZ_BUILD)/found/$*- -verbosity=0 -print_final_stats=1

-include $(FUZZ_OBJECTS:.o=.d)
