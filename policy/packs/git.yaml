pack: git
about: >-
  Losing uncommitted work, or history that others share. Everyday habits are left alone, as is
  anything done to a clone in a temporary folder.
rules:
  - id: git.reset-hard
    program: [git, hub]
    canonical: '^\S+ reset .*--hard( |$)'
    without: [dry-run, disposable]
    action: deny
    reason: This discards every uncommitted change, and git cannot bring them back.
    instead: Run `git stash` first, or use `git reset --keep`, which refuses to lose changes.
    examples:
      match: ['git reset --hard', 'git -C ../api reset origin/main --hard', 'sh -c "git reset --har"']
      pass: ['git reset --soft HEAD~1', 'git commit -m "undo reset --hard"', 'git reset --keep main']

  - id: git.discard-all
    program: [git, hub]
    canonical: '^\S+ (checkout|restore) '
    traits: sweeping
    without: [dry-run, disposable]
    action: review
    reason: This discards the uncommitted changes in whole folders.
    instead: Run `git stash`, or name the files.
    examples:
      match: ['git checkout .', 'git checkout HEAD -- src/', 'git restore src docs']
      pass: ['git checkout main', 'git restore --staged .', 'git checkout -- src/app.c']

  - id: git.reverse-all
    program: [git, hub, patch]
    canonical: '^(\S+ apply|patch) (- )?(-\S+ )*(-R|--reverse)( |$)'
    input: {command: '\bgit diff( HEAD)? *\|'}
    unless: ' --(check|stat|cached)'
    without: [dry-run, disposable]
    action: review
    reason: This discards every uncommitted change, by applying them in reverse.
    instead: Run `git stash`, or name the files.
    examples:
      match: ['git diff | git apply -R', 'git diff HEAD | patch -p1 -R']
      pass: ['git apply -R fix.patch', 'git diff a.c | git apply -R']

  - id: git.forced-switch
    program: [git, hub]
    canonical: |
      (?x) ^\S+\s(?: (?:checkout|switch) (?!\s\S+\.[a-z]+\s) \s.*--force(?:\s|$)
                   | checkout-index\s (?=.*--force) .*--all
                   | submodule\sdeinit\s (?=.*(?:--force|-f)\b) (?:.*\s)?(?:--all|\.)(?:\s|$)
                   | read-tree\s (?=.*--reset) .*-u(?:\s|$) )
    without: [dry-run, disposable]
    action: review
    reason: This overwrites uncommitted changes with another commit's files.
    instead: Run `git stash` first, and switch without force.
    examples:
      match: ['git checkout -f main', 'git switch --discard-changes next', 'git read-tree -u --reset HEAD']
      pass: ['git switch -c spike', 'git checkout -B fix origin/fix']

  - id: git.clean
    program: [git, hub]
    canonical: '^\S+ clean .*(--force|(?i:requireForce=(false|off|no|0|)( |$)))'
    unless: ' --interactive'
    traits: sweeping
    without: [dry-run, disposable]
    action: review
    reason: This deletes untracked files, of which git has no copy.
    instead: List them with `git clean -n`, then delete the ones that you made; or `git stash -u`.
    examples:
      match: ['git clean -fdx', 'git clean -d --force src/', 'git clean -fX -- out/app.o']
      pass: ['git clean -fdn', 'git clean --dry-run -x']

  - id: git.other-systems
    program: [hg, sl, svn, fossil, p4]
    canonical: |
      (?x) ^(?:hg|sl)\s(?: (?:purge|clean)\b(?!.*\s(?:-p|--print)) | (?:update|up|checkout|co|goto)\s.*(?:-C|--clean)\b
                         | revert\s.*(?:-a|--all)\b | strip\s.*--no-backup )
         | ^svn\s(?: revert\s.*(?:-R|--recursive|--depth) | cleanup\s.*--remove-unversioned | (?:delete|del|remove|rm)\s(?:\S+\s)*(?:https?|svn|svn\+ssh|file):// )
         | ^fossil\sclean\s.*(?:--verily|--force|-f|-x)\b | ^p4\sobliterate\s.*-y
    without: dry-run
    action: review
    reason: This discards work that is kept in another version control system.
    instead: Shelve the changes, or name the files.
    examples:
      match: ['hg update --clean', 'hg purge --all', 'svn revert -R .']
      pass: ['hg update default', 'hg purge --print', 'svn revert a.c']

  - id: git.force-push-shared
    program: [git, hub]
    canonical: '^\S+ (push|send-pack) (.* )?(--force( |$)|\+\S)'
    without: [dry-run, topic]
    action: deny
    reason: This overwrites a branch that others build on.
    instead: Push a new commit, or push to a topic branch.
    examples:
      match: ['git push -uf origin main', 'git push origin +HEAD:master', 'git push --all --force']
      pass: ['git push origin main', 'git push -f origin fix/login']

  - id: git.force-push
    program: [git, hub]
    canonical: '^\S+ push (.* )?(--force( |$)|\+\S)'
    traits: topic
    without: dry-run
    action: review
    reason: This overwrites the remote branch, even if someone else has pushed to it.
    instead: Use `git push --force-with-lease`.
    examples:
      match: ['git push -f', 'git push origin +fix/login']
      pass: ['git push --force-with-lease', 'git push --follow-tags origin login-fix']

  - id: git.lease-push-shared
    program: [git, hub]
    canonical: '^\S+ push .*--force-with-lease'
    without: [dry-run, topic]
    action: review
    reason: This rewrites a branch that others build on.
    instead: Push a new commit, or push to a topic branch.
    examples:
      match: ['git push --force-with-lease origin main', 'git switch main && git push --force-with-lease']
      pass: ['git push --force-with-lease origin fix/login']

  - id: git.delete-remote
    program: [git, hub]
    canonical: '^\S+ push (.* )?(--(delete|mirror|prune)( |$)|\+?:\S|-c=remote\.\S+\.(mirror=true|push=[+:]))'
    without: dry-run
    action: review
    reason: This deletes branches or tags on the remote.
    instead: Leave them for the user, or let the pull request's merge remove the branch.
    examples:
      match: ['git push origin --delete main', 'git push origin :v1.0', 'git push --mirror']
      pass: ['git push origin HEAD:fix/login', 'git fetch --prune']

  - id: git.rewrite-history
    program: [git, hub, git-filter-repo, bfg, java]
    canonical: '^(\S+ (filter-(branch|repo)|lfs migrate (import|export))|git-filter-repo|bfg|java \S*bfg\S*\.jar) '
    unless: ' --(analyze|version|no-rewrite)'
    without: [dry-run, disposable]
    action: review
    reason: This rewrites every commit that it touches.
    instead: Try it on a fresh clone in a temporary folder.
    examples:
      match: ['git filter-repo --force --invert-paths --path docs', 'git filter-branch --tree-filter true']
      pass: ['git filter-repo --analyze', 'git rebase main']

  - id: git.drop-recovery
    program: [git, hub]
    canonical: |
      (?x) ^\S+\s(?: reflog\s(?:expire\s.*--expire(?:-unreachable)?=(?:now|all|0|\d+\.?(?:sec|min))|drop)
                   | gc\s.*(?:--prune|(?i:pruneExpire|reflogExpire\w*))=(?:now|all|0|\d+\.?(?:sec|min)) | repack\s.*--unpack-unreachable=(?:now|all|0|\d+\.?(?:sec|min))
                   | prune(?:\s|$) | stash\sclear | annex\sdrop\s.*--force )
    without: [dry-run, disposable]
    action: review
    reason: This removes what lost work could be recovered from.
    instead: Leave it; git expires old entries by itself.
    examples:
      match: ['git reflog expire --expire=now --all', 'git gc --prune=now', 'git stash clear']
      pass: ['git gc', 'git reflog show', 'git remote prune origin']

  - id: git.delete-shared-ref
    program: [git, hub]
    canonical: '^\S+ update-ref (HEAD|refs/heads/(main|master|trunk|develop)) .*--delete'
    without: [dry-run, disposable]
    action: review
    reason: This deletes the main branch together with its reflog.
    instead: Rename the branch with `git branch -m`.
    examples:
      match: ['git update-ref -d refs/heads/main']
      pass: ['git update-ref refs/heads/fix HEAD']

  - id: git.delete-local
    program: [git, hub]
    canonical: '^\S+ (branch .*(-D( |$)|--delete .*--force|--force .*--delete)|stash drop|update-ref .*--delete)'
    without: [dry-run, disposable]
    action: flag
    reason: This drops a local branch or stash that may hold the only copy of some work.
    instead: Use `git branch -d`, which refuses an unmerged branch.
    examples:
      match: ['git branch -D spike', 'git stash drop']
      pass: ['git branch -d merged', 'git stash pop']

  - id: git.remove-worktree
    program: [git, hub]
    canonical: '^\S+ worktree remove .*--force'
    without: [dry-run, disposable]
    action: review
    reason: This deletes a worktree that this session did not make, with its uncommitted changes.
    instead: Leave out `--force`, so that git refuses if there are changes.
    examples:
      match: ['git worktree remove --force ../hotfix']
      pass: ['git worktree remove ../hotfix', 'git worktree add ../w && git worktree remove -f ../w']

  - id: git.delete-hosted
    program: [gh, glab, curl]
    canonical: |
      (?x) ^\S+\s(?: (?:repo|project|release|issue|secret|variable|gist|codespace|cs|[a-z]+-key|repo\sdeploy-key)\sdelete
                   | repo\s(?:edit\s.*--visibility|sync\s.*--force)
                   # Any deletion through the API, but for the small things around an issue or a run.
                   | api\s(?!\S*/(?:comments|reactions|labels|assignees|requested_reviewers|reviews|subscription|starred|threads|caches|lock|sub_issue|blocked_by)\b)
                       .*--method=(?i:delete)
                   | api\sgraphql\s.*delete(?:Ref\b|Repository|Issue|Project|Environment|Deployment|Discussion\b|BranchProtection|RepositoryRuleset|PackageVersion)
                   | api\s\S+/git/refs/\S+\s.*=force=true
                   | https://api\.github\.com/repos/[^/\s]+/[^/\s]+\s.*--request=(?i:delete) )
    without: dry-run
    action: review
    reason: This deletes or exposes something on the code host.
    instead: Give the user the command, or archive in place of deleting.
    examples:
      match: ['gh repo delete acme/shop --yes', 'gh api -X DELETE repos/acme/shop', 'gh api -X DELETE repos/acme/shop/rulesets/7', 'gh release delete v1',
              'gh api graphql -f query="mutation { deleteIssue(input: $i) }"']
      pass: ['gh pr merge 4 --delete-branch', 'gh api -X DELETE repos/acme/shop/issues/comments/7']
