packs: {disable: git}
unrecorded: deny
approvals: {expire: 90m}
rules:
  - id: a
    program: [rm]
    canonical: |
      (?x) ^rm \s (?:a|b+|[c-d]{2})? # note
    access: delete
    place: [project, temp]
    without: dry-run
    input: {'*': '(?i)x\b', a.b: "y"}
    agent: main
    cwd: ~/p/
    action: review
claims: {require: Bash, intent: [read], tools: {t: {operation: read}}, routes: {agent: a, tool: b}}
