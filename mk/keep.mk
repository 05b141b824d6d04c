# Keeping work. See docs/undo.md.

BENCHES += bench-keep
EVALS += eval-incidents

.PHONY: bench-keep eval-incidents
bench-keep: all $(BUILD)/eval/floor $(BUILD)/eval/stopwatch
	@BUILD=$(BUILD) python3 eval/keep_speed.py

eval-incidents: all
	@python3 eval/incidents.py $(BUILD)/bin $(or $(SHARED),../shared)/gate/incidents.jsonl
