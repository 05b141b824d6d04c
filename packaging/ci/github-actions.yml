# A job that runs an agent under hooktally. It expects hooktally's source in tools/hooktally.
name: agent
on: workflow_dispatch
permissions:
  contents: read
jobs:
  agent:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false # or the agent could read the job's token
      - name: Install hooktally
        run: |
          tools/hooktally/scripts/packages build
          make -C tools/hooktally -j4
          sudo make -C tools/hooktally install
          hooktally install --host claude
          hooktally doctor --host claude
      - name: Run the agent
        run: npx @anthropic-ai/claude-code -p "Fix the failing test" --allowedTools Bash Edit
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      # Only this step gets the store's credentials.
      - name: Seal, upload and verify the run
        if: always()
        run: /usr/local/share/hooktally/ci/finish "s3://audit/ci/$GITHUB_RUN_ID" "$RUNNER_TEMP/run.tar"
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AUDIT_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AUDIT_SECRET }}
          AWS_REGION: ${{ vars.AUDIT_REGION }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: hooktally
          path: ${{ runner.temp }}/run.tar
          if-no-files-found: error
