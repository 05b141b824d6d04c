# Provenance and closing claims on other people's sessions. See docs/provenance.md.

SHARED ?= ../shared
BENCHES += bench-values
EVALS += eval-arguments eval-identifiers eval-injections

.PHONY: bench-values eval-arguments eval-identifiers eval-injections
bench-values: all $(BUILD)/eval/floor $(BUILD)/eval/stopwatch
	@BUILD=$(BUILD) python3 eval/values_latency.py

eval-arguments: all
	@python3 eval/arguments.py $(BUILD)/bin $(SHARED)/data/transcripts/claude-code

eval-identifiers: all
	@python3 -B eval/identifiers.py $(BUILD)/bin $(SHARED)/data/tau-bench/runs.jsonl

eval-injections: all
	@python3 eval/injections.py $(BUILD)/bin $(SHARED)/data/agentdojo/runs.jsonl
