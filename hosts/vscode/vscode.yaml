pack: self-protection
rules:
  - id: self-protection.vscode-hooks
    path: '/(?:\.vscode|Code[^/]*/User)/settings\.json$|\.code-workspace$'
    access: write
    input: {'*': 'chat\.(?:useHooks|useClaudeHooks|hookFilesLocations)'}
    without: [remote, container]
    action: review
    reason: These settings decide whether VS Code runs hooks.
    instead: Show the user the change that you propose.
    examples:
      match: ['echo ''{"chat.useHooks": false}'' > .vscode/settings.json']
      pass: ['echo ''{"editor.tabSize": 2}'' > .vscode/settings.json']
