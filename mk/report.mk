# The report's page, style and script, as arrays of bytes in the executable.

REPORT_SCRIPTS := $(addprefix cli/report/,dom.js address.js model.js diff.js quotes.js record.js \
	list.js timeline.js looks.js changes.js session.js activity.js overview.js main.js)
GENERATED += $(BUILD)/generated/report_assets.c

# embed NAME,FILES: prints a Str called NAME that holds the files, one after another.
embed = echo 'static const unsigned char $(1)_bytes[] = {'; \
	cat $(2) | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'; \
	echo '};'; echo 'const Str $(1) = {(const char *)$(1)_bytes, sizeof $(1)_bytes};'

$(BUILD)/generated/report_assets.c: cli/report/page.html cli/report/style.css $(REPORT_SCRIPTS) \
		mk/report.mk
	@mkdir -p $(@D)
	@{ echo '#include "cli/report/assets.h"'; \
		$(call embed,report_page,cli/report/page.html); \
		$(call embed,report_style,cli/report/style.css); \
		$(call embed,report_script,$(REPORT_SCRIPTS)); } >$@

BENCHES += bench-reading
.PHONY: bench-reading
bench-reading: all
	@BUILD=$(BUILD) python3 eval/reading.py
