# The MCP gateway beside the floor program. See docs/speed.md.

BENCHES += bench-gateway

.PHONY: bench-gateway
bench-gateway: all $(BUILD)/eval/floor $(BUILD)/eval/stopwatch
	@BUILD=$(BUILD) python3 -B eval/gateway_latency.py
