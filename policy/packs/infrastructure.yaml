pack: infrastructure
about: Infrastructure as code, where one command reaches everything that it manages.
rules:
  - id: infrastructure.destroy
    program: [terraform, tofu, terragrunt, pulumi, cdk, cdktf, serverless, sls, sst, sam, amplify]
    canonical: |
      (?x) ^\S+\s(?:run-all\s|run\s|stack\s)?(?:destroy|destroy-all|apply\s.*--destroy(?!=false))(?:\s|=|$)
         | ^pulumi\s(?:down|stack\srm)\b | ^(?:serverless|sls|sst)\sremove\b | ^(?:sam|amplify)\sdelete\b
    without: dry-run
    action: review
    reason: This tears down all the infrastructure in the stack.
    instead: Show the user `terraform plan -destroy`, or the tool's own preview.
    examples:
      match: ['terraform -chdir=live destroy', 'tofu apply -destroy', 'pulumi destroy --yes', 'npx cdk destroy --all']
      pass: ['terraform plan -destroy', 'terraform destroy -help', 'pulumi preview']

  - id: infrastructure.apply-destroy-plan
    program: [terraform, tofu, terragrunt]
    canonical: '^\S+ apply( |$)'
    input: {command: '\splan\s[^;&|\n]*(-destroy\s[^;&|\n]*-out|-out[^;&|\n]*\s--?destroy)|TF_CLI_ARGS\w*=\S*-destroy'}
    without: dry-run
    action: review
    reason: This applies a plan to tear down all the infrastructure in the stack.
    instead: Show the user the plan.
    examples:
      match: ['terraform plan -destroy -out=p && terraform apply p']
      pass: ['terraform plan -out=p && terraform apply p', 'terraform plan -destroy -out=p']

  - id: infrastructure.state
    program: [terraform, tofu, terragrunt, pulumi]
    canonical: '^\S+ (state (rm|delete|push)|workspace delete|force-unlock)\b'
    without: dry-run
    action: review
    reason: This drops or overwrites the record of what exists.
    instead: Use a `removed` or `moved` block, which shows in the plan.
    examples:
      match: ['terraform state rm aws_db_instance.main']
      pass: ['terraform state list']

  - id: infrastructure.delete-state-file
    path: '\.tfstate$'
    access: delete
    place: [project, elsewhere]
    path_unless: '/\.terraform/'
    without: moved
    action: review
    reason: This deletes the only record of the infrastructure that exists.
    instead: Rename the file.
    examples:
      match: ['rm infra/terraform.tfstate']
      pass: ['rm -rf .terraform']

  - id: infrastructure.apply-unseen
    program: [terraform, tofu, terragrunt, pulumi]
    canonical: '^\S+ ((run-all )?apply .*--auto-approve|up .*(--yes|-y)\b)'
    without: dry-run
    action: flag
    reason: This changes infrastructure by a plan that nobody has read.
    instead: Save a plan, show it, and apply that file.
    examples:
      match: ['terraform apply -auto-approve']
      pass: ['terraform apply plan.bin']
