# The hooks beside the floor program. See docs/speed.md.

TIMERS := $(BUILD)/eval/floor $(BUILD)/eval/stopwatch
BENCHES += bench-hooks bench-replay bench-peer bench-session

$(TIMERS): $(BUILD)/eval/%: $(BUILD)/obj/eval/%.o
	@mkdir -p $(@D)
	@$(LINK) $(if $(filter 1,$(STATIC)),-static) $^ -o $@.linked
	@$(settle)

.PHONY: bench-hooks bench-replay bench-peer bench-session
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

with_peer = BUILD=$(BUILD) bash -c '. tests/support/tools.bash && \
	python3 $(1) "$$(npm_tool cc-safety-net@2.4.5)"'

bench-peer: all $(TIMERS)
	@$(call with_peer,eval/peer.py)

bench-session: all $(TIMERS)
	@$(call with_peer,eval/session_wait.py)
