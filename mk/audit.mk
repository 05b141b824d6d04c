# Every bundle carries the shell checker, so it is compiled into the command.

GENERATED += $(BUILD)/generated/check_chain.c

$(BUILD)/generated/check_chain.c: ledger/check-chain.sh
	@mkdir -p $(@D)
	@{ echo 'const char check_chain_script[] = {'; od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; \
		echo '0};'; } >$@
