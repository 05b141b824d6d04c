# The accuracy of the packs, and the shell parser beside others. NAH_CORPUS may name the folder
# corpus/ of a clone of github.com/manuelschipper/nah.

SHARED ?= ../shared
REAL_COMMANDS := $(SHARED)/data/commands/benign.jsonl $(SHARED)/data/commands/risky.jsonl
GATE_CASES := $(wildcard tests/fixtures/gate/*.jsonl)
EVALS += eval-gate eval-parser $(if $(NAH_CORPUS),eval-nah)
BENCHES += bench-shell

.PHONY: eval-gate eval-nah eval-parser bench-shell
eval-gate: all
	@python3 eval/gate_accuracy.py $(BUILD)/bin/hooktally $(GATE_CASES) $(REAL_COMMANDS)

eval-nah: all
	@python3 -B eval/nah_corpus.py $(BUILD)/bin/hooktally $(NAH_CORPUS)

eval-parser: $(BUILD)/tests/tools/shell-dump
	@python3 tests/support/shell_differential.py $< 1 $(GATE_CASES) $(REAL_COMMANDS)

bench-shell: all
	@python3 eval/shell_scaling.py $(BUILD)/bin/hooktally

# The table of programs is compiled into the executables, so that no hook parses it.
GENERATED += $(BUILD)/generated/programs.c

$(BUILD)/embed-programs: $(patsubst %.c,$(BUILD)/obj/%.o,shell/programs/embed.c \
	$(wildcard base/*.c base/*/*.c))
	@$(LINK) $(PIE) $^ $(CLI_LIBS) -o $@

$(BUILD)/generated/programs.c: shell/programs/table.yaml $(BUILD)/embed-programs
	@mkdir -p $(@D)
	@echo "  GEN $@"
	@$(BUILD)/embed-programs $< >$@
