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

# Needs Valgrind. Worth a run after the hooks' usual path has changed much.
.PHONY: layout
layout: all
	@touch hooks/layout.ld && $(MAKE) -s all LAYOUT='-Wl,-Map,$$@.map'
	@BUILD=$(BUILD) python3 -B eval/layout.py >$(BUILD)/layout.ld
	@rm $(BUILD)/bin/*.map && cp $(BUILD)/layout.ld hooks && $(MAKE) -s all

bench-peer: all $(TIMERS)
	@BUILD=$(BUILD) bash -c '. tests/support/tools.bash && \
		python3 eval/peer.py "$$(npm_tool cc-safety-net@2.4.5)"'
