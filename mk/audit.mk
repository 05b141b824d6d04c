# Every bundle carries the shell checker, so it is compiled into the command.

GENERATED += $(BUILD)/generated/check_chain.c

$(BUILD)/generated/check_chain.c: audit/bundle/check-chain.sh
	@mkdir -p $(@D)
	@{ echo 'const char check_chain_script[] = {'; od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; \
		echo '0};'; } >$@

BENCHES += bench-verify bench-fleet bench-bundle

.PHONY: bench-verify bench-fleet bench-bundle
bench-verify: all
	@BUILD=$(BUILD) python3 eval/verify_speed.py home

bench-bundle: all $(BUILD)/tests/tools/fill_sessions
	@BUILD=$(BUILD) python3 eval/verify_speed.py bundle

bench-fleet: all $(BUILD)/tests/tools/fill_fleet
	@BUILD=$(BUILD) python3 eval/verify_speed.py fleet
