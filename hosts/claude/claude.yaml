pack: self-protection
rules:
  - id: self-protection.claude-hooks-off
    program: [claude, claude-code]
    command: |
      (?x) \s--(?:bare|safe-mode)(?:\s|$)
         | \s--settings[=\s].*(?:disableAllHooks|allowManagedHooksOnly|HOOKTALLY_)
         | \s--setting-sources[=\s](?!\S*\buser\b)
         | \splugins?\s(?:disable|uninstall|remove)\s(?:\S+\s)*(?:hooktally|--all|-a\b)
         | \sconfig\sset\s.*(?:disableAllHooks|\bhooks\b)
    # There a prompt is one word, so its mention of an option does not count.
    canonical: '\s(?:--bare|--safe-mode|--settings|--setting-sources|plugins?|config)(?:[=\s]|$)'
    without: [remote, container]
    action: deny
    reason: This would run Claude Code without its hooks.
    instead: Start it with its settings as they are.
    examples:
      match:
        - claude --bare -p 'fix the build'
        - claude -p go --safe-mode
        - claude --settings '{"disableAllHooks":true}' -p go
        - claude --setting-sources project -p go
        - claude plugin disable hooktally
      pass:
        - claude -p 'fix the build'
        - claude -p 'explain git clone --bare to me'
        - claude --version
        - git clone --bare repo.git

  - id: self-protection.setting-sources
    program: [claude, claude-code]
    command: '\s--setting-sources[=\s](?!(?=\S*project)(?=\S*local))'
    without: [remote, container]
    action: flag
    reason: Hooks that are installed in the project's settings would not run.
    instead: Leave out --setting-sources.
    examples:
      match: ['claude --print --setting-sources user']
      pass: ['claude --print --setting-sources user,project,local']
