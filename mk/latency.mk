# The hooks beside the floor program. See docs/speed.md.

TIMERS := $(BUILD)/eval/floor $(BUILD)/eval/stopwatch
BENCHES += bench-hooks bench-replay bench-peer

$(TIMERS): $(BUILD)/eval/%: $(BUILD)/obj/eval/%.o
	@mkdir -p $(@D)
	@$(LINK) $(if $(filter 1,$(STATIC)),-static) $^ -o $@.linked
	@$(settle)

.PHONY: bench-hooks bench-replay bench-peer
bench-hooks: all $(TIMERS) $(BUILD)/tests/tools/fill_sessions
	@BUILD=$(BUILD) python3 eval/latency.py

bench-replay: all $(TIMERS)
	@BUILD=$(BUILD) python3 eval/replay_latency.py

bench-peer: all $(TIMERS)
	@BUILD=$(BUILD) bash -c '. tests/support/tools.bash && \
		python3 eval/peer.py "$$(npm_tool cc-safety-net@2.4.5)"'
