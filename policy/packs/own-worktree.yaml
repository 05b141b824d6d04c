pack: own-worktree
about: An agent changes only the worktree that it runs in. It may read the others.
rules:
  - id: own-worktree.files
    access: [write, delete]
    traits: other-worktree
    without: created
    action: deny
    reason: This changes a file in another worktree, where someone else may be working.
    instead: Change the file of the same name in your own worktree.
    examples:
      pass: ['echo x > src/app.c']

  - id: own-worktree.git
    program: [git, hub]
    unless: '^\S+ (fetch|worktree (add|list)|stash (list|show)|config|reflog)( |$)'
    traits: other-worktree
    without: dry-run
    action: deny
    reason: This changes another worktree's files, index or branch.
    instead: Commit in your own worktree, and let the user merge the branch.
    examples:
      pass: ['git commit -am fix']
