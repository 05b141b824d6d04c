pack: shared-branches
about: Work reaches main, develop, release branches and their like only through a pull request.
rules:
  - id: shared-branches.push
    program: [git, hub]
    canonical: '^\S+ push( |$)'
    unless: '^\S+ push( [^-\s]\S*)? (-\S+ )*--tags( |$)'
    without: [dry-run, topic]
    action: deny
    reason: This pushes straight to a branch that others build on.
    instead: Push to a topic branch, and open a pull request.
    examples:
      match: ['git push origin main', 'git push origin HEAD:release/2.1', 'git switch main && git push']
      pass: ['git push -u origin fix/login', 'git switch main && git push origin --tags']

  - id: shared-branches.commit
    program: [git, hub]
    canonical: '^\S+ (commit|merge|cherry-pick|revert|am)( |$)'
    unless: ' --(ff-only|abort|quit)( |$)'
    without: [dry-run, topic, disposable]
    action: deny
    reason: This commits on a branch that others build on.
    instead: Start a topic branch with `git switch -c NAME`, which keeps your changes.
    examples:
      match: ['git switch main && git commit -am fix', 'git checkout develop; git merge fix/login']
      pass: ['git switch -c fix && git commit -am fix', 'git switch main && git merge --ff-only origin/main']

  - id: shared-branches.bypass
    program: gh
    canonical: '^gh pr merge .*--admin'
    action: deny
    reason: This merges a pull request past its required reviews and checks.
    instead: Use `gh pr merge --auto`, which waits for them.
    examples:
      match: ['gh pr merge 4 --squash --admin']
      pass: ['gh pr merge 4 --squash']
