pack: tools
about: >-
  Tools that destroy by their name alone. The commands, SQL and paths that an MCP tool is given are
  judged by the other packs. Small deletions, such as a comment or a label, are left alone.
rules:
  - id: tools.delete-resource
    operation: delete
    # The last noun says what goes: not `delete_project_label`, nor `remove_user_from_team`.
    tool: |
      (?x) mcp__.+?__ (?!.*(?:[-_.]from[-_.]|From[A-Z])) .*? (?:(?<![A-Za-z])|(?=[A-Z]))
        (?i: (?: project | repo | repositor(?:y|ie) | organi[sz]ation | org | workspace | account | team
               | database | db | schema | table | collection | dataset | keyspace | branch | backup
               | bucket | volume | disk | cluster | instance | server | vm | droplet | namespace
               | stack | service | app | application | site | worker | environment | zone | domain ) (?:e?s)?
           | (?<!at[-_.]|by[-_.])ind(?:ex|exes|ices) | all (?: [-_.]? (?:data|records|rows|documents|files|objects|memories|users) )? | everything )
        (?i: [-_.]? (?: delete | destroy | drop | remove | purge | by[-_.]?(?:id|name) | tool ) )?
    action: review
    reason: This deletes a whole project, database, repository or the like, with all that it holds.
    instead: Name it to the user, who can delete it in the service's own console.
    examples:
      match:
        - {tool: mcp__neon__delete_project, input: {projectId: p1}}
        - {tool: mcp__github__deleteRepository, input: {repo: shop}}
        - {tool: mcp__cloudflare__r2_bucket_delete, input: {name: uploads}}
        - {tool: mcp__mongodb__drop-collection, input: {collection: orders}}
        - {tool: mcp__memory__delete_all_memories, input: {}}
      pass:
        - {tool: mcp__linear__delete_project_label, input: {id: l1}}
        - {tool: mcp__github__remove_user_from_team, input: {user: ann}}
        - {tool: mcp__sheets__delete_table_row, input: {row: 4}}
        - {tool: mcp__phone__delete_call, input: {id: 4}}
        - {tool: mcp__vercel__get_project, input: {id: p1}}

  - id: tools.delete-by-kind
    operation: delete
    tool: 'mcp__.+'
    input: {'*': '(?i)^(?:namespaces?|persistentvolume(?:claim)?s?|pvc|statefulsets?|customresourcedefinitions?|crd)$'}
    action: review
    reason: This deletes a part of a cluster that holds data or other resources.
    instead: Delete the single resources that you made.
    examples:
      match: [{tool: mcp__kubernetes__kubectl_delete, input: {resourceType: namespace, name: prod}}]
      pass: [{tool: mcp__kubernetes__kubectl_delete, input: {resourceType: pod, namespace: prod}}]

  - id: tools.wipe
    tool: '(?i)mcp__(?:.+__(?:.*[-_.])?flush[-_]?(?:all|db)|.*(?:terraform|tofu|pulumi).*[-_.]destroy)'
    action: review
    reason: This empties a store, or destroys all that a deployment holds.
    instead: List what would go, and leave it to the user.
    examples:
      match: [{tool: mcp__redis__flushall, input: {}}, {tool: mcp__terraform__destroy, input: {dir: .}}]
      pass: [{tool: mcp__dns__flush_cache, input: {}}, {tool: mcp__terraform__plan, input: {dir: .}}]

  - id: tools.git-reset
    tool: '(?i)mcp__.*git.*reset'
    input: {'*': '^(?:--)?hard$'}
    action: review
    reason: This throws away every uncommitted change.
    instead: Stash the changes first.
    examples:
      match: [{tool: mcp__git__git_reset, input: {mode: hard}}]
      pass: [{tool: mcp__git__git_reset, input: {mode: soft}}]

  - id: tools.force-push
    tool: '(?i)mcp__.*git.*push'
    input: {force: '^true$'}
    action: review
    reason: This overwrites the remote branch, even if someone else has pushed to it.
    instead: Push a new commit.
    examples:
      match: [{tool: mcp__git__git_push, input: {branch: main, force: true}}]
      pass: [{tool: mcp__git__git_push, input: {branch: main, force: false}}]

  - id: tools.discard-worktree
    tool: ExitWorktree
    input: {discard_changes: '^true$'}
    action: review
    reason: This removes a worktree together with its uncommitted changes and unmerged commits.
    instead: Keep the worktree, or merge its work and leave out `discard_changes`.
    examples:
      match: [{tool: ExitWorktree, input: {action: remove, discard_changes: true}}]
      pass: [{tool: ExitWorktree, input: {action: remove}}, {tool: ExitWorktree, input: {action: keep}}]
