# The reviewer's rubric is a Markdown file, compiled in as an array of bytes.

GENERATED += $(BUILD)/generated/rubric.c

$(BUILD)/generated/rubric.c: judge/rubric.md
	@mkdir -p $(@D)
	@{ echo 'const unsigned char built_in_rubric[] = {'; \
		od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } >$@

# make eval-review REVIEWER='--backend claude' scores a model; REVIEWER= takes the policy's.
REVIEWER ?= --command $(CURDIR)/eval/review_baseline.sh
EVALS += eval-review
.PHONY: eval-review
eval-review: all
	@BUILD=$(BUILD) python3 -B eval/review.py $(REVIEWER)

EVALS += eval-review-size
.PHONY: eval-review-size
eval-review-size: all
	@BUILD=$(BUILD) python3 -B eval/review_size.py
