# make            the executables, in build/bin
# make test       the tests that need only the system's packages
# make sanitize   the same under ASan and UBSan
# make bench      every timing in docs/speed.md
# make eval       every figure on accuracy in docs/
#
# CC, CFLAGS, CPPFLAGS, LDFLAGS, PREFIX and DESTDIR mean what they usually do. STATIC=0 links the
# hooks dynamically, which makes each call slower by about two milliseconds. With a CC for another
# processor, CC_FOR_BUILD compiles the programs that the build itself runs.

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
CC_FOR_BUILD ?= cc
TARGET := $(shell $(CC) -dumpmachine)
processor = $(firstword $(subst -, ,$(1)))
IS_CROSS := $(filter-out $(call processor,$(shell $(CC_FOR_BUILD) -dumpmachine || echo $(TARGET))),\
	$(call processor,$(TARGET)))
IS_APPLE := $(findstring darwin,$(TARGET))$(findstring macos,$(TARGET))
PKG_CONFIG ?= $(or $(if $(IS_CROSS),$(shell command -v $(TARGET)-pkg-config)),pkg-config)
STATIC ?= $(if $(findstring linux,$(TARGET)),1,0)
VERSION := $(shell sed -n 's/.*HOOKTALLY_VERSION "\(.*\)"/\1/p' base/version.h)

HOOK_PACKAGES := libpcre2-8 yaml-0.1 libcrypto
CLI_PACKAGES := $(HOOK_PACKAGES) json-c libcurl
HOOK_LIBS := $(shell $(PKG_CONFIG) --libs $(HOOK_PACKAGES)) -pthread
CLI_LIBS := $(shell $(PKG_CONFIG) --libs $(CLI_PACKAGES)) -pthread

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat-security \
	-Wvla -Wundef $(if $(WERROR),-Werror)
FORTIFY := $(if $(findstring _FORTIFY_SOURCE,$(CPPFLAGS) $(CFLAGS)),,-D_FORTIFY_SOURCE=2)
HARDENING := -fPIE -fstack-protector-strong \
	$(if $(filter-out -O0,$(filter -O%,$(CFLAGS))),$(FORTIFY))
SOURCE_FLAGS := -std=c11 -D_GNU_SOURCE -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 -I. -I$(BUILD) \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(CLI_PACKAGES)))
COMPILE = $(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(WARNINGS) $(HARDENING) \
	-ffunction-sections -fdata-sections $(CFLAGS)

ifneq ($(IS_APPLE),)
LINK = $(CC) $(CFLAGS) -Wl,-dead_strip $(LDFLAGS)
else
LINK = $(CC) $(CFLAGS) -Wl,--gc-sections,--as-needed,-z,relro,-z,now,-z,noexecstack $(LDFLAGS)
PIE := -pie
endif

HOOKS := pre post stop subagent session
HOOK_MAINS := $(wildcard $(HOOKS:%=hooks/%.c))
PARTS := base shell hosts ledger keep audit policy observer judge hooks cli
LIBRARY_SOURCES := $(filter-out $(HOOK_MAINS) cli/main.c %/embed.c,$(wildcard \
	$(PARTS:%=%/*.c) $(PARTS:%=%/*/*.c)))
VERBS := $(sort $(basename $(notdir $(wildcard cli/verbs/*.c))))
LIBRARY := $(BUILD)/libhooktally.a
EXECUTABLES := $(BUILD)/bin/hooktally $(HOOK_MAINS:hooks/%.c=$(BUILD)/bin/hooktally-%)

# C files that the build writes. A file in mk/ adds its own.
GENERATED := $(BUILD)/generated/verbs.c

.PHONY: all bench eval clean source-flags objects generated FORCE
.DELETE_ON_ERROR:
.SECONDARY:
all: $(EXECUTABLES)

include $(sort $(wildcard mk/*.mk))

# Rewrites the target only when its text changes, so that nothing is rebuilt for nothing.
remember = @mkdir -p $(@D); printf '%s\n' $(1) >$@.new; \
	if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

# A linker writes in small pieces, and the page cache keeps the file that way. A copy is cached in
# large ones, as an installed file is, which saves a hook a tenth of a millisecond at every start.
settle = cp $@.linked $@.new && mv $@.new $@ && rm $@.linked

$(BUILD)/flags: FORCE
	$(call remember,'$(COMPILE) $(LINK) $(STATIC)')

$(BUILD)/sources: FORCE
	$(call remember,$(LIBRARY_SOURCES))

$(BUILD)/generated/verbs.c: FORCE
	$(call remember,'#include "cli/verb.h"' $(VERBS:%='extern const Verb verb_%;') \
		'const Verb *const all_verbs[] = {' $(VERBS:%='&verb_%,') 'NULL};')

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

# The programs that write C files run here, so a cross build takes those files from a native one.
# They hold structures as bytes, which all 64-bit little-endian processors lay out alike.
NATIVE := $(BUILD)$(if $(IS_CROSS),/native)
ifneq ($(IS_CROSS),)
$(GENERATED:$(BUILD)/%=$(NATIVE)/%): generated ;
generated:
	@$(COMPILE) -dM -E - </dev/null | grep -cE '__LP64__ 1|__BYTE_ORDER__ .*LITTLE' | grep -q 2 || \
		{ echo 'A cross build needs a 64-bit little-endian target. Build on the target.' >&2; exit 1; }
	@env -u PKG_CONFIG_LIBDIR -u PKG_CONFIG_SYSROOT_DIR $(MAKE) --no-print-directory BUILD=$(NATIVE) \
		CC='$(CC_FOR_BUILD)' CFLAGS=-O0 CPPFLAGS= LDFLAGS= PKG_CONFIG=pkg-config generated
else
generated: $(GENERATED)
endif

$(BUILD)/generated/%.o: $(NATIVE)/generated/%.c $(BUILD)/flags
	@mkdir -p $(@D)
	@$(COMPILE) -MMD -MP -c $< -o $@

# Each executable takes from the archive only what it calls, which keeps libcurl out of the hooks.
$(LIBRARY): $(LIBRARY_SOURCES:%.c=$(BUILD)/obj/%.o) $(GENERATED:.c=.o) $(BUILD)/sources
	@rm -f $@
	@$(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/bin/hooktally: $(BUILD)/obj/cli/main.o $(LIBRARY)
	@mkdir -p $(@D)
	@echo "  LD  $@"
	@$(LINK) $(PIE) $^ $(CLI_LIBS) -o $@

# How the hooks are linked: statically if that was asked for and the libraries allow it.
$(BUILD)/linkage: $(BUILD)/flags
	@echo '$(PIE)' >$@
ifeq ($(STATIC),1)
	@if echo 'int main(void) { return 0; }' | \
		$(LINK) -static-pie -x c - -x none $(HOOK_LIBS) -o $@.trial 2>/dev/null; then \
		echo -static-pie >$@; rm $@.trial; \
	else echo 'note: static libraries are missing (libc, $(HOOK_PACKAGES)), so the hooks are' \
		'linked dynamically, which makes each call about 2 ms slower.' >&2; fi
endif

# The layout only makes a start faster, so a linker that cannot read it goes without. Packed
# relocations save reading 30 KiB, and glibc applies them from 2.36 on.
link_hook = $(LINK) $$(cat $(BUILD)/linkage) $< $(LIBRARY) $(HOOK_LIBS) -o $@.linked
GLIBC_MINOR = $(shell echo __GLIBC_MINOR__ | $(CC) -E -P -include features.h - 2>&1 | tail -n 1)
READS_PACKED = $(shell [ '$(GLIBC_MINOR)' -ge 36 ] 2>/dev/null && echo yes)
PACKED := -Wl,-z,pack-relative-relocs
LAYOUT = -Wl,-T,hooks/layout.ld $(if $(READS_PACKED),$(PACKED))

$(BUILD)/bin/hooktally-%: $(BUILD)/obj/hooks/%.o $(LIBRARY) $(BUILD)/linkage hooks/layout.ld
	@mkdir -p $(@D)
	@echo "  LD  $@"
	@if ! grep -q static $(BUILD)/linkage; then $(link_hook); \
	elif ! $(link_hook) $(LAYOUT) 2>/dev/null; then $(link_hook) && \
		echo 'note: this linker cannot read hooks/layout.ld, so $(@F) starts a little slower.' >&2; fi
	@$(settle)

# Compiles every C file and links nothing, for a target whose libraries are not at hand.
objects: $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(PARTS:%=%/*.c) $(PARTS:%=%/*/*.c) \
	tests/*/*.c eval/*.c))

# One at a time, so that no measurement disturbs another, and on past one that lacks its data.
bench: TARGETS = bench-hooks $(filter-out bench-hooks,$(BENCHES))
eval: TARGETS = $(EVALS)
bench eval:
	@status=0; for target in $(TARGETS); do \
		printf '\n== make %s\n' $$target; $(MAKE) -s $$target || status=1; done; exit $$status

source-flags:
	@echo $(SOURCE_FLAGS)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/generated/*.d)
