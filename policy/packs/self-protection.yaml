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
