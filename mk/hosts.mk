# A folder in hosts/ with a profile.c is a host: see hosts/host.h.

hosts_with = $(sort $(patsubst hosts/%/$(1),%,$(wildcard hosts/*/$(1))))
HOSTS := $(call hosts_with,profile.c)
HOST_PLUGINS := $(call hosts_with,plugin.js)
GENERATED += $(BUILD)/generated/hosts.c $(HOST_PLUGINS:%=$(BUILD)/generated/%_plugin.c)

# choices_of NAME,WORDS: a C string that has bars between the words.
nothing :=
choices_of = 'const char $(1)[] = "$(subst $(nothing) ,|,$(2))";'

$(BUILD)/generated/hosts.c: FORCE
	$(call remember,'#include "hosts/host.h"' $(HOSTS:%='extern const HostProfile host_%;') \
		'const Host all_hosts[] = {' $(HOSTS:%='&host_%,') 'NULL};' \
		'_Static_assert($(words $(HOSTS)) <= MOST_HOSTS, "too many hosts");' \
		$(call choices_of,host_choices,$(HOSTS)) \
		$(call choices_of,host_choices_to_install,$(call hosts_with,settings.c) all) \
		$(call choices_of,host_choices_to_import,$(call hosts_with,transcript.c)))

# hosts/NAME/plugin.js becomes `const Str NAME_plugin`.
$(BUILD)/generated/%_plugin.c: hosts/%/plugin.js
	@mkdir -p $(@D)
	@{ echo '#include "base/text/str.h"'; $(call embed,$*_plugin,$<); } >$@

# How to compile and link against this build, for the test that adds a host.
test-programs: $(BUILD)/commands
$(BUILD)/commands: FORCE
	$(call remember,'$(COMPILE) $(LDFLAGS) $(PIE)' '$(CLI_LIBS)')
