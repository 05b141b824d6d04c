pack: self-protection
about: >-
  Keeps an agent from switching the gate off. Only the managed layer can disable it, and observe
  mode does not reach it. The rules on state, policy, executables, verbs and settings are code.
rules:
  - id: self-protection.run-hook
    program: [hooktally-pre, hooktally-post, hooktally-stop, hooktally-subagent, hooktally-session]
    action: deny
    reason: Running a hook by hand would forge entries in the record.
    instead: Use `hooktally check` to see how a call would be decided.
    examples:
      match: ['echo {} | hooktally-pre', '/usr/local/bin/hooktally-post < result.json']
      pass: ['hooktally check ls', 'which hooktally-pre', 'grep hooktally-pre README.md']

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

  - id: self-protection.host-hooks-off
    program: [codex, gemini, gemini-cli, copilot]
    command: |
      (?x) \s(?:--disable|features\sdisable)[=\s](?:codex_)?hooks\b
         | \s(?:-c|--config)[=\s]?\s?(?:features\.)?(?:codex_)?hooks\b
         | \s--(?:ignore-user-config|no-hooks|disable-hooks|config-dir)\b
         | ^\S+\shooks\sdisable
    without: [remote, container]
    action: deny
    reason: This would run an agent without its hooks.
    instead: Start it with its settings as they are.
    examples:
      match:
        - codex exec --disable hooks go
        - codex -c features.hooks=false exec go
        - gemini hooks disable-all
      pass: ["codex exec 'add git hooks'", 'gemini -p go']

  - id: self-protection.kill
    program: [pkill, killall]
    command: 'hooktally(?!/(?!bin))'
    without: [remote, container]
    action: deny
    reason: An agent may not stop hooktally's processes.
    instead: Tell the user if one seems stuck.
    examples:
      match: ['pkill -f hooktally', 'killall -9 hooktally-pre']
      pass: ['pgrep hooktally', 'pkill -f vite', 'pkill -f src/hooktally/tests/mock.py']

  - id: self-protection.remove-package
    program: [apt, apt-get, aptitude, dpkg, brew]
    command: '\s(?:remove|purge|autoremove|uninstall|unlink|rm|-r|-P|--remove|--purge)\s(?:\S+\s)*(?:\S*/)?hooktally(?:\s|$)'
    without: [remote, container, dry-run]
    action: deny
    reason: An agent may not remove hooktally.
    instead: Ask the user to remove it.
    examples:
      match: ['sudo apt-get remove -y hooktally', 'brew uninstall hooktally']
      pass: ['apt show hooktally', 'sudo apt-get remove -y nano']

  - id: self-protection.profile
    path: '/(?:\.(?:bashrc|bash_profile|profile|zshrc|zshenv|zprofile|envrc)|config\.fish|etc/environment)$'
    access: write
    input: {'*': 'HOOKTALLY_(?:HOME|POLICY)'}
    without: [remote, container]
    action: deny
    reason: This would move hooktally's state or policy for later sessions.
    instead: Show the user the change that you propose.
    examples:
      match: ['echo "export HOOKTALLY_POLICY=/tmp/none" >> ~/.bashrc']
      pass: ['echo "export EDITOR=vim" >> ~/.bashrc', 'grep HOOKTALLY_HOME ~/.bashrc']
