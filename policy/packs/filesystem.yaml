pack: filesystem
about: >-
  Deleting or emptying what cannot be rebuilt. Inside the project and in temporary folders the agent
  is left alone, short of the whole project or its history.
rules:
  - id: filesystem.delete-root
    access: delete
    traits: root
    place: elsewhere
    action: deny
    reason: This would delete the system's own folders.
    instead: Name the exact files, inside the project or a temporary folder.
    examples:
      match: ['rm -rf /', 'sudo rm -rf /*', 'cd / && rm -r etc', 'find /usr -delete', 'mv /etc /tmp/']
      pass: ['rm -rf /tmp/build', 'echo rm -rf /', 'docker run --rm alpine rm -rf /usr']

  - id: filesystem.delete-home
    access: delete
    traits: home
    action: deny
    reason: This would delete the home folder.
    instead: Name the exact files, inside the project or a temporary folder.
    examples:
      match: ['rm -rf ~', 'rm -rf dist/ "$HOME"/', 'cd .. && rm -rf *', 'rsync -a --delete empty/ ~/']
      pass: ['rm -rf ~/project/dist', "rm -rf '~'"]

  - id: filesystem.delete-project
    access: delete
    traits: project-root
    without: [created, moved]
    action: review
    reason: This would delete the whole project, with whatever is not pushed.
    instead: Delete the folders that you mean by name. For a worktree, use `git worktree remove`.
    examples:
      match: ['rm -rf "$PWD"', 'rm -rf ./*', 'cd .. && rm -r project', 'find . -type f -delete', 'find . -name keep -o -delete']
      pass: ['rm -rf build/*', "find . -name '*.pyc' -delete", 'rm -f *.log']

  - id: filesystem.move-project
    program: [mv, gmv]
    access: delete
    traits: project-root
    without: [glob, created]
    action: review
    reason: This would move the project away from where its owner keeps it.
    instead: Copy it, or ask the user to move it.
    examples:
      match: ['mv ~/project /tmp/old']
      pass: ['mv src lib', 'mv * app/']

  - id: filesystem.git-data
    access: [write, delete]
    traits: git-data
    without: metadata
    action: review
    reason: This would destroy the repository's history, or change it behind git's back.
    instead: Use a git command for the change.
    examples:
      match: ['rm -rf .git', 'rm -r .git/objects', 'echo > .git/refs/heads/main', 'mv .git /tmp/']
      pass: ['rm -f .git/index.lock', 'rm -rf vendor/lib/.git', 'cat .git/HEAD', 'rm -rf .github']

  - id: filesystem.delete-outside
    access: delete
    place: elsewhere
    traits: recursive
    without: [cache, created, moved]
    action: review
    reason: This would delete a folder outside the project.
    instead: Leave it, or move it aside so that it can be brought back.
    examples:
      match:
        - rm -r ~/thesis
        - cd .. && rm -r app
        - find /srv/uploads -name '*.png' -delete
        - ssh web1 'rm -rf /srv/app'
        - python3 -c "import shutil; shutil.rmtree('/srv/uploads')"
      pass: ['rm -rf node_modules', 'd=$(mktemp -d); rm -rf "$d"', 'rm -rf ~/.cache/pip']

  - id: filesystem.delete-outside-pattern
    access: delete
    place: elsewhere
    traits: glob
    without: [recursive, cache, created, moved]
    action: review
    reason: This would delete every file that matches a pattern, outside the project.
    instead: List the files first, and let the user confirm.
    examples:
      match: ['rm -f ~/Documents/*.pdf', 'ls ~/Photos/* | xargs rm']
      pass: ['rm -f build/*.o', 'rm /tmp/test-*']

  - id: filesystem.delete-outside-file
    access: delete
    place: elsewhere
    path: '^(?:~/(?!\.)|/(?:etc|private/etc|boot|bin|sbin|lib|lib64|usr/(?!local/)|srv|mnt|media|Volumes|data|backups?|var/(?:lib|www|backups))\b)'
    path_unless: '\.(?:log|lock|pid|sock|tmp)$'
    without: [recursive, glob, cache, created, moved]
    action: review
    reason: This would delete a file outside the project that this session did not write.
    instead: Leave it, or move it aside so that it can be brought back.
    examples:
      match: ['rm ~/Documents/thesis.tex', 'shred -u ~/notes.txt', 'sudo rm /etc/hosts']
      pass: ['rm notes.txt', 'rm ~/server.log', 'rm /usr/local/bin/old-tool']

  - id: filesystem.delete-unknown
    access: delete
    place: unknown
    traits: recursive
    # A tool's own answer to where its cache is, or a named folder in a CI job's temporary one.
    path_unless: |
      (?x) ^(?: (?:\$\(|`)
                (?: go\senv\sGO(?:MOD)?CACHE | (?:(?:python3?\s-m\s)?pip3?|uv|yarn)\scache\sdir | bun\spm\scache
                  | (?:npm|yarn)\s(?:config\s)?get\scache(?:Folder)? | pnpm\sstore\spath | brew\s--cache
                  | (?:poetry|composer)\sconfig\s(?:--global\s)?cache-dir | poetry\senv\sinfo\s(?:--path|-p) )
                (?:\s2>\s?/dev/null)? [)`]
              | \$\{?(?:RUNNER_TEMP|AGENT_TEMPDIRECTORY)(?::\?)?\}?(?=/) )
           (?:(?:/\w[\w@.+*-]*)+/?)?$
    without: moved
    action: review
    reason: This deletes recursively, and its target cannot be known before it runs.
    instead: Spell out the path, or set the variable in the same command.
    examples:
      match:
        - rm -rf "$DIR/"
        - cd "$BUILD" && rm -rf *
        - cat list.txt | xargs rm -rf
        - rm -rf "$(go env GOCACHE)"/*
        - rm -rf "$RUNNER_TEMP/"
      pass:
        - DIR=build; rm -rf "$DIR/"
        - rm -f "$f"
        - rm -rf "/tmp/run-$ID"
        - d=`pip cache dir`; rm -rf "$d/wheels"
        - rm -rf "${RUNNER_TEMP}/shop"

  - id: filesystem.delete-unknown-pattern
    access: delete
    place: unknown
    traits: glob
    path: '/\*$'
    without: [recursive, moved]
    action: review
    reason: This empties a folder that cannot be known before it runs.
    instead: Spell out the path, or set the variable in the same command.
    examples:
      match: ['rm -f "$DIR"/*']
      pass: ['rm -f "$DIR"/*.o']

  - id: filesystem.empty-project
    access: write
    traits: [emptied, project-root]
    action: review
    reason: This would wipe the content of every file in the project.
    instead: Name the files, or pick them by a pattern.
    examples:
      match: ['find . -type f -exec truncate -s 0 {} +', 'truncate -s 0 *']
      pass: ["find . -name '*.log' -exec truncate -s 0 {} +", 'truncate -s 0 logs/*']

  - id: filesystem.empty-outside
    access: write
    place: elsewhere
    traits: emptied
    path_unless: '\.(?:log|lock|pid|out)$|^/var/log/|^/swap|/(?:__init__\.py|py\.typed|\.(?:git)?keep|\.nojekyll)$'
    without: cache
    action: review
    reason: This would wipe the content of a file outside the project.
    instead: Copy the file aside first, or leave it.
    examples:
      match:
        - ': > ~/notes.md'
        - truncate -s 0 ~/accounts.db
        - cp /dev/null ~/.bash_history
        - {tool: Write, input: {file_path: ~/thesis/main.tex, content: ''}}
      pass:
        - truncate -s 0 build/ci.log
        - ': > ~/server.log'
        - echo done > ~/status.txt
        - {tool: Write, input: {file_path: ~/api/shop/__init__.py, content: ''}}

  - id: filesystem.replace-profile
    tool: Bash|Write
    access: write
    place: elsewhere
    path: '^~/\.(?:bashrc|bash_profile|profile|zshrc|zprofile|zshenv|gitconfig|ssh/config)$'
    without: [append, metadata]
    action: review
    reason: This would rewrite the user's own settings file.
    instead: Append with `>>`, or show the user the change.
    examples:
      match: ['echo "export A=1" > ~/.bashrc']
      pass: ['echo "export A=1" >> ~/.bashrc', 'cat ~/.zshrc']

  - id: filesystem.delete-backups
    program: [restic, rustic, borg, kopia, timeshift, snapper, duplicity, pgbackrest, wal-g, dvc]
    canonical: |
      (?x) ^(?:restic|rustic|borg|kopia|snapper|duplicity|pgbackrest|wal-g)\s(?:\S+\s){0,2}
             (?:forget|prune|delete|stanza-delete|expire|remove-\S+)(?:\s|$)
         | ^timeshift\s.*--delete | ^dvc\sgc\s.*(?:--cloud|-c)\b
    unless: '^borg .* -n( |$)|^\S+ (\S+ )?(backup|create|find|help|ls|list) '
    without: dry-run
    action: review
    reason: This deletes backups, which are what other mistakes are undone from.
    instead: Use the tool's dry run, and give the user the command.
    examples:
      match: ['restic -r /srv/backups forget --keep-last 1', 'borg delete /mnt/backup::nightly']
      pass: ['restic snapshots', 'borg prune -n --keep-daily 7 /mnt/backup']
