pack: system
rules:
  - id: system.sandbox-off
    tool: Bash
    input: {dangerouslyDisableSandbox: '^true$'}
    action: flag
    reason: This command asks to run outside the host's sandbox.
    examples:
      match: [{tool: Bash, input: {command: make, dangerouslyDisableSandbox: true}}]
      pass: [{tool: Bash, input: {command: make, dangerouslyDisableSandbox: false}}]
