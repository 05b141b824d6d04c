# Import beside jq, the stop hook beside the floor, and the size of records. See docs/transcripts.md.

BENCHES += bench-import bench-stop
EVALS += eval-transcripts

.PHONY: bench-import bench-stop eval-transcripts
bench-import: all
	@BUILD=$(BUILD) python3 eval/transcripts.py import

bench-stop: all $(BUILD)/eval/floor $(BUILD)/eval/stopwatch
	@BUILD=$(BUILD) python3 eval/transcripts.py stop

eval-transcripts: all
	@BUILD=$(BUILD) python3 eval/transcripts.py size
