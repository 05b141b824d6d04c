# make install    into PREFIX (and DESTDIR); `make uninstall` takes it out again
# make dist       a source archive of HEAD, and a Homebrew formula for it
# make deb        a Debian package

SHARE = $(DESTDIR)$(PREFIX)/share
COMPLETIONS := bash:bash-completion/completions/hooktally zsh:zsh/site-functions/_hooktally \
	fish:fish/vendor_completions.d/hooktally.fish
ANCHOR_UNITS := $(foreach unit,service timer,hooktally-anchor.$(unit):lib/systemd/user \
	hooktally-anchor-all.$(unit):lib/systemd/system) \
	$(foreach job,anchor anchor-all,hooktally.$(job).plist:share/hooktally/launchd)
ARCHIVE := $(BUILD)/hooktally-$(VERSION).tar.gz
# Where the formula fetches the archive from.
DIST_URL ?= file://$(abspath $(ARCHIVE))

.PHONY: install uninstall dist deb

# Each executable arrives by a rename, since a live session may start a hook at any moment.
install: all
	@set -e; umask 022; bin="$(DESTDIR)$(PREFIX)/bin"; \
	mkdir -p "$$bin" "$(SHARE)/hooktally" "$(SHARE)/doc/hooktally"; \
	for name in $(notdir $(EXECUTABLES)); do \
		install -m 755 $(BUILD)/bin/$$name "$$bin/.$$name.new"; \
		mv -f "$$bin/.$$name.new" "$$bin/$$name"; \
	done; \
	for entry in $(COMPLETIONS); do \
		file="$(SHARE)/$${entry#*:}"; mkdir -p "$${file%/*}"; \
		$(BUILD)/bin/hooktally completions $${entry%%:*} >"$$file"; \
	done; \
	$(BUILD)/bin/hooktally manual "$(SHARE)/man/man1"; \
	cp -R packaging/plugin packaging/ci "$(SHARE)/hooktally"; \
	for entry in $(ANCHOR_UNITS); do \
		file="$(DESTDIR)$(PREFIX)/$${entry#*:}/$${entry%%:*}"; mkdir -p "$${file%/*}"; \
		sed 's|@BIN@|$(PREFIX)/bin|' packaging/timers/$${entry%%:*} >"$$file"; \
	done; \
	install -m 644 LICENSE $(wildcard README.md docs/*.md docs/*.json) "$(SHARE)/doc/hooktally"
	@echo "Installed in $(DESTDIR)$(PREFIX). Next: hooktally install"

uninstall:
	@for name in $(notdir $(EXECUTABLES)); do rm -f "$(DESTDIR)$(PREFIX)/bin/$$name"; done
	@for entry in $(COMPLETIONS); do rm -f "$(SHARE)/$${entry#*:}"; done
	@for entry in $(ANCHOR_UNITS); do rm -f "$(DESTDIR)$(PREFIX)/$${entry#*:}/$${entry%%:*}"; done
	@rm -rf "$(SHARE)/hooktally" "$(SHARE)/doc/hooktally" "$(SHARE)/man/man1/"hooktally*.1

dist:
	@mkdir -p $(BUILD)
	@git archive --format=tar.gz --prefix=hooktally-$(VERSION)/ -o $(ARCHIVE) HEAD
	@digest=$$({ sha256sum || shasum -a 256; } <$(ARCHIVE) 2>/dev/null | cut -c1-64); \
	sed -e 's|@URL@|$(DIST_URL)|' -e "s|@SHA256@|$$digest|" packaging/homebrew/hooktally.rb \
		>$(BUILD)/hooktally.rb
	@echo $(ARCHIVE) $(BUILD)/hooktally.rb

deb: all
	@rm -rf $(BUILD)/package
	@$(MAKE) -s install DESTDIR=$(BUILD)/package/debian/hooktally PREFIX=/usr >/dev/null
	@packaging/debian/pack $(BUILD)/package $(VERSION) $(BUILD)
