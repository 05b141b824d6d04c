# shellcheck shell=bash
# claim [FILTER]: a claim to read the record r1 with mcp__records__get, changed by a jq filter.
# $REFS goes in as its evidence.
claim() {
    jq -c --argjson refs "${REFS:-[]}" ".evidenceRefs = \$refs | ${1:-.}" "$FIXTURES/claims/claim.json"
}

# claim_of TOOL OPERATION ID
claim_of() {
    claim ".selectedTool = \"$1\" | .intentClasses = [\"$2\"] | .expectedEffect.operation = \"$2\" |
        .expectedEffect.resourceIds = [\"$3\"]"
}
