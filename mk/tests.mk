# Test programs. A new file in tests/unit, tests/tools or tests/fuzz is picked up by its name.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))

# The rig is the product linked with tests/support/rig.c, which can make system calls fail.
RIG := $(EXECUTABLES:$(BUILD)/bin/%=$(BUILD)/rig/%)

SANITIZERS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -DHOOKTALLY_SANITIZE \
	-DHOOKTALLY_INSTRUMENTED -U_FORTIFY_SOURCE

.PHONY: test test-programs sanitize fuzzers fuzz-programs
test-programs: all $(UNIT_TESTS) $(TEST_TOOLS) $(RIG)

test: test-programs
	@BUILD=$(BUILD) tests/run $(UNIT_TESTS) tests/cli/*.bats

sanitize:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize CC=clang STATIC=0 \
		CFLAGS='$(SANITIZERS)' test

fuzzers:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang STATIC=0 \
		CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link' fuzz-programs

fuzz-programs: $(FUZZERS)

FUZZER_LINKAGE := -fsanitize=fuzzer -Wl,--wrap=fatal
$(FUZZERS): $(BUILD)/obj/tests/support/fatal_aborts.o
$(UNIT_TESTS): $(BUILD)/obj/tests/support/check.o
$(UNIT_TESTS) $(TEST_TOOLS) $(FUZZERS): $(BUILD)/%: $(BUILD)/obj/%.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $(PIE) $(if $(filter $@,$(FUZZERS)),$(FUZZER_LINKAGE)) $(filter %.o,$^) $(LIBRARY) \
		$(CLI_LIBS) -o $@

$(BUILD)/rig/hooktally: $(BUILD)/obj/cli/main.o $(BUILD)/obj/tests/support/rig.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $(PIE) $^ $(CLI_LIBS) -o $@

$(BUILD)/rig/hooktally-%: $(BUILD)/obj/hooks/%.o $(BUILD)/obj/tests/support/rig.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $(PIE) $^ $(HOOK_LIBS) -o $@

.PHONY: coverage
coverage:
	@rm -f $(BUILD)/coverage/obj/*/*.gcda $(BUILD)/coverage/obj/*/*/*.gcda
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/coverage CC=gcc STATIC=0 \
		CFLAGS='-O0 --coverage -DHOOKTALLY_INSTRUMENTED' test
	@scripts/coverage $(BUILD)/coverage/obj
