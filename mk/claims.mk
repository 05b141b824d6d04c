EVALS += eval-claims

.PHONY: eval-claims
eval-claims: all
	@python3 eval/claims.py $(BUILD)/bin $(or $(SHARED),../shared)/data/agentdojo/runs.jsonl
