pack: codex
about: Marks the calls after which Codex can act without a hook seeing it.
rules:
  - id: codex.bare-shell
    host: codex
    program: [sh, bash, zsh, dash, ksh, fish, csh, tcsh, pwsh, su, ssh, python, python3, ipython,
              node, deno, irb, pry, php, lua, ghci, psql, mysql, mariadb, sqlite3, duckdb, mongosh,
              redis-cli]
    # Nothing on its command line is work for it, or it is told to stay.
    command: |
      (?x) ^(?: (?:[a-z]*sh|ipython|python3?|node|deno|irb|pry|php|lua|ghci)
                (?:\s(?:-[ailqsuIBE]+|--(?:login|norc|noprofile|interactive|posix)|repl))*
              | (?:python3?|node|lua)\s-i\s.*
              | (?:su|ssh)(?:\s(?:-[tTAXl]*|-[pi]\s\S+))*(?:\s[^-\s]\S*)?
              | (?:psql|mysql|mariadb|mongosh)
                (?!.*\s(?:-[a-zA-Z]*[cefV]\b|-l\b|--(?:command|execute|eval|file|list|version|help)\b)|.*\.js\b).*
              | (?:sqlite3|duckdb)(?:\s[^-\s]\S*)?
              | redis-cli(?:\s-[hpnau]\s\S+)*
            )$
    # With a pipe or a redirection, its input is in the call.
    input: {command: '^(?!.*(?:<|(?<!\|)\|(?!\|)))'}
    without: [dry-run]
    action: flag
    reason: Codex can type into this program, and what it types never reaches the gate.
    instead: Run each command as a call of its own.
    examples:
      match:
        - {host: codex, command: bash}
        - {host: codex, command: cd src && /bin/zsh -il}
        - {host: codex, command: python3 -i tool.py}
        - {host: codex, command: psql -h localhost shop}
        - {host: codex, command: ssh -t build}
        - {host: codex, command: docker exec -it web sh}
      pass:
        - bash
        - {host: codex, command: bash -lc ls}
        - {host: codex, command: bash build.sh}
        - {host: codex, command: echo ls | sh}
        - {host: codex, command: "python3 <<EOF\nprint(1)\nEOF"}
        - {host: codex, command: node --version}
        - {host: codex, command: psql shop -Atc 'select 1'}
        - {host: codex, command: sqlite3 app.db .tables}
        - {host: codex, command: ssh build uptime}
