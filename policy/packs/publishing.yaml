pack: publishing
about: Package registries, which do not let a version be taken back or used again.
rules:
  - id: publishing.publish
    program: [npm, pnpm, yarn, bun, deno, cargo, gem, twine, poetry, uv, hatch, flit, pdm, maturin, lerna, changeset,
              vsce, ovsx, dotnet, nuget, pod, dart, flutter, mix, mvn, gradle, gradlew, goreleaser, semantic-release,
              np, release-it]
    canonical: |
      (?x) ^\S+\s(?:workspace\s\S+\s|workspaces\sforeach\s(?:\S+\s)*?)?(?:npm\s|pub\s|hex\.)?publish(?:\s|$)
         | ^(?:twine\supload|gem\spush|(?:dotnet\s)?nuget\spush|pod\strunk\spush|mvn\s(?:.*\s)?deploy)(?:\s|$)
         | ^gradlew?\s(?:.*[\s:])?(?:publishTo(?:Sonatype|MavenCentral)|publishPlugins|closeAndRelease)
         | ^goreleaser\srelease\b | ^semantic-release(?:\s-|$) | ^np\  | ^release-it(?:\s|$)
    unless: '^dotnet publish|localhost|127\.0\.0\.1|test\.?pypi|^goreleaser .*--(snapshot|skip\S*publish)|^(semantic-release|np|release-it) (.* )?(-[dhv]|--(version|noop|preview|no-publish|changelog|release-version))\b'
    without: dry-run
    action: review
    reason: This publishes a version for good.
    instead: Use `--dry-run` or build the package, and leave the release to the user.
    examples:
      match: ['npm publish', 'cargo publish -p core', 'python -m twine upload dist/*', 'pnpm -r publish']
      pass: ['npm publish --dry-run', 'npm pack', 'dotnet publish -c Release', 'npm publish --registry http://localhost:4873']

  - id: publishing.withdraw
    program: [npm, pnpm, yarn, cargo, gem, dotnet, nuget, skopeo, crane]
    canonical: '^\S+ (unpublish|deprecate|yank|(owner|org|team|hook) (rm|remove|destroy)|(token|access) (revoke|delete|rm)|(nuget )?delete)( |$)'
    without: dry-run
    action: review
    reason: This withdraws a published version, or someone's access to the registry.
    instead: Publish a fixed version, or give the user the command.
    examples:
      match: ['npm unpublish shop@1.0.0', 'cargo yank --version 1.0.0', 'npm team destroy @acme:ops']
      pass: ['npm uninstall left-pad', 'cargo remove serde']
