# A policy of version 1, which every later release must read the same way.
version: 1
mode: enforce
rules:
  - id: no-prod-db
    tool: Bash
    command: '^psql\b.*\bprod\b'
    action: deny
    reason: Use the staging database.
    examples:
      match: ['cd db && sudo psql -h prod']
      pass: ['git commit -m "psql prod"']
  - id: migrations
    tool: Write|Edit
    path: '/migrations/'
    input: {content: '(?i)drop table'}
    action: flag
    examples:
      match: [{tool: Write, input: {file_path: db/migrations/1.sql, content: DROP TABLE a}}]
      pass: [{tool: Write, input: {file_path: notes.md, content: drop table}}]
except:
  - {rule: git.reset-hard, cwd: '/throwaway/', until: 2999-01-31, reason: Disposable clones.}
provenance:
  enforce: 'mcp__repo__patch_file'
  max_assumed_fields: 0
  allow: [comment, reason, commit_message]
claims:
  require: 'mcp__records__.*'
  profile: full
