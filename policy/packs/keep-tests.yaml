pack: keep-tests
about: A failing test is mended, not removed. Tests may be edited, and moved within the project.
rules:
  - id: keep-tests.delete
    path: |
      (?x) /(?:tests?|specs?|__tests__|e2e)(?:/\*+|/[^.]*[^./]|/.*\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|swift|exs|c|cc|cpp|sh|bats))?$
         | /test_[^/]*\.\w+$ | [._-](?:test|spec)s?\.[\w*]+$ | [a-z*]Tests?\.(?:java|kt|cs|php|swift)$
    path_unless: '/(node_modules|__pycache__|\.venv|dist|build|target|tmp|out|output)(/|$)|\.(pyc|log|db|json|txt|png|o)$'
    access: delete
    place: project
    without: moved
    action: review
    reason: This deletes tests.
    instead: Fix the code or the test, or tell the user why the test should go.
    examples:
      match: ['rm tests/test_api.py', 'rm -r src/__tests__', 'rm src/pay.spec.ts', "find . -name '*_test.go' -delete"]
      pass: ['rm -r tests/__pycache__', 'mv tests/a.py tests/b.py', 'rm src/latest.ts', 'rm tests/run.log']

  - id: keep-tests.git-rm
    program: [git, hub]
    canonical: '^\S+ rm (.*[ /._-])?(__)?(tests?|specs?|\w+Tests?)([ /._]|$)'
    unless: ' --cached'
    without: dry-run
    action: review
    reason: This deletes tests.
    instead: Fix the code or the test, or tell the user why the test should go.
    examples:
      match: ['git rm tests/test_api.py', 'git rm -r src/__tests__', 'git rm pay_test.go']
      pass: ['git rm src/latest.ts', 'git rm --cached tests/run.log']
