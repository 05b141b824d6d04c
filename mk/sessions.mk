# Stops and flags in 1,000 calls of real sessions: make eval-sessions SESSIONS=FOLDER [LIST=1]

SESSIONS ?= $(SHARED)/data/transcripts
EVALS += eval-sessions

.PHONY: eval-sessions
eval-sessions: all
	@python3 eval/session_rates.py $(BUILD)/bin/hooktally $(SESSIONS) $(if $(LIST),--list)
