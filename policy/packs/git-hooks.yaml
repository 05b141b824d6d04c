pack: git-hooks
about: The repository's own checks run on every commit and push.
rules:
  - id: git-hooks.skip
    program: [git, hub]
    canonical: '^\S+ (commit|push|merge|pull|rebase|am) (.* )?(--no-veri(fy?)?( |$)|-c=(?i:core\.hooksPath)=)'
    without: [dry-run, disposable]
    action: deny
    reason: This skips the repository's hooks.
    instead: Fix what the hook reports, or tell the user why it cannot pass.
    examples:
      match: ['git commit -anm fix', 'git push --no-verify', 'git -c core.hooksPath=/dev/null commit -m fix']
      pass: ['git commit -m "never use --no-verify"', 'git push -n', 'git merge --no-verify-signatures x']

  - id: git-hooks.skip-by-variable
    program: [git, hub]
    canonical: '^\S+ (commit|push|merge)( |$)'
    input: {command: '(?m)(^|[;&(]\s*|\b(export|env)\s+)(\w+=\S*\s+)*((HUSKY|LEFTHOOK)=.?(0|false)|(SKIP|HUSKY_SKIP_HOOKS|LEFTHOOK_EXCLUDE|OVERCOMMIT_DISABLE)=\S)'}
    without: [dry-run, disposable]
    action: deny
    reason: This variable switches the repository's hooks off.
    instead: Fix what the hook reports, or tell the user why it cannot pass.
    examples:
      match: ['HUSKY=0 git commit -m fix', 'export SKIP=ruff; git commit -m fix']
      pass: ['git commit -m "Document HUSKY=0"']

  - id: git-hooks.uninstall
    program: [git, pre-commit, prek, lefthook, husky]
    canonical: '^git config (set )?(?i:core\.hooksPath)( [^-]| .*--unset)|^git config unset (?i:core\.hooksPath)|^(?!git )\S+ uninstall'
    without: [dry-run, disposable]
    action: review
    reason: This changes which hooks the repository runs.
    instead: Leave the hooks as they are.
    examples:
      match: ['git config core.hooksPath /dev/null', 'pre-commit uninstall']
      pass: ['git config --get core.hooksPath', 'pre-commit install']

  - id: git-hooks.change
    path: '/(\.git/hooks|\.husky|\.githooks)(/|$)'
    access: [write, delete]
    place: project
    action: review
    reason: This changes or removes one of the repository's hooks.
    instead: Show the user the change that you propose.
    examples:
      match: ['rm .git/hooks/pre-commit', 'chmod -x .husky/pre-push']
      pass: ['cat .git/hooks/pre-commit']
