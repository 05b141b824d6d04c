# The packs are compiled into the executables, so that no hook parses them.

PACKS := $(sort $(wildcard policy/packs/*.yaml)) $(sort $(wildcard hosts/*/*.yaml))
EMBED_SOURCES := policy/packs/embed.c $(wildcard base/*.c base/*/*.c policy/schema/*.c) \
	$(patsubst %,policy/%.c,load/compile load/mask rules/needs rules/pattern)
GENERATED += $(BUILD)/generated/packs.c

$(BUILD)/embed: $(EMBED_SOURCES:%.c=$(BUILD)/obj/%.o)
	@$(LINK) $(PIE) $^ $(CLI_LIBS) -o $@

$(BUILD)/packs: FORCE
	$(call remember,$(PACKS))

$(BUILD)/generated/packs.c: $(BUILD)/embed $(BUILD)/packs $(PACKS)
	@mkdir -p $(@D)
	@echo "  GEN $@"
	@$(BUILD)/embed $(PACKS) >$@
