#!/usr/bin/env bats
# The printed JSON Schemas, read by an independent validator.
load ../support/common
load ../support/claims

# valid SCHEMA FILE...: JSON is YAML too. Dates stay text, as they do in editors.
valid() {
    /usr/bin/python3 - "$@" <<'END'
import json, sys, jsonschema, yaml
yaml.SafeLoader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)
schema = json.load(open(sys.argv[1]))
jsonschema.Draft7Validator.check_schema(schema)
sys.exit(not all(jsonschema.Draft7Validator(schema).is_valid(yaml.safe_load(open(name)))
                 for name in sys.argv[2:]))
END
}

@test "the policy schema accepts what the loader accepts, and refuses its errors" {
    hooktally policy schema >schema.json
    valid schema.json "$ROOT"/policy/packs/*.yaml "$ROOT"/tests/fuzz/seeds/policy/*.yaml
    local text
    for text in 'rulez: []' 'mode: off' 'rules: [{id: a, command: x}]' 'claims: {max_repairs: -1}'; do
        echo "$text" >bad.yaml
        run -2 hooktally policy test bad.yaml
        run -1 valid schema.json bad.yaml
        same "$output" ''
    done
}

@test "the claim schema agrees with the gate's own check" {
    hooktally claim --schema >schema.json
    local change expected
    for change in . '.expectedEffect.destination = null' 'del(.uncertainty.level)' '.extra = 1' \
        '.intentClasses = []' '.expectedEffect.maxRecords = -1' '.evidenceRefs = [{type: "payload", digest: "x"}]'; do
        claim "$change" >claim.json
        run hooktally claim <claim.json
        expected=$status
        run "-$expected" valid schema.json claim.json
        same "$output" ''
    done
}
