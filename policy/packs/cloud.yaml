pack: cloud
about: Deleting resources and stored objects through the command line or the API of a hosted service.
rules:
  - id: cloud.aws-delete
    program: aws
    canonical: |
      (?x) ^aws\s[^-\s]\S*\s(?:delete-|terminate-|purge-|batch-delete-|deregister-image|schedule-key-deletion|close-account
                            |disable-key\b|stop-logging|leave-organization|release-address)
    unless: ' delete-(message|message-batch|tags|object-tagging|change-set)( |$)|--endpoint-url=https?://(localhost|127\.)|--generate-cli-skeleton| help$'
    without: dry-run
    action: review
    reason: This deletes a cloud resource, and what it holds.
    instead: Describe the resource, and give the user the command.
    examples:
      match: ['aws --profile live rds delete-db-instance --db-instance-identifier shop', 'aws ec2 terminate-instances --instance-ids i-1']
      pass: ['aws ec2 terminate-instances --dry-run', 'aws sqs delete-message --queue-url q', 'aws ec2 describe-instances']

  - id: cloud.delete-objects
    program: [aws, gsutil, gcloud, rclone, s3cmd, mc, s5cmd, azcopy, az, b2, hdfs, hadoop]
    canonical: |
      (?x) ^aws\ss3\s(?:rb\s|(?:rm\s|mv\ss3://).*--recursive|sync\s\S+\ss3://.*--delete)
         | ^(?:gsutil|gcloud\sstorage|s3cmd|mc|s5cmd|azcopy|b2|az\sstorage)\s
             (?:rb\s|(?:rm|del|remove)\s.*(?:\*|--recursive)|rsync\s.*\s(?:-d|--delete\S*)(?:\s|$))
         | ^rclone\s(?:purge|delete|sync\s\S+\s(?:\S+:|/(?:home|Users|srv|mnt|media|Volumes)/))
         | ^mc\smirror\s.*--remove | ^(?:hdfs|hadoop)\s.*-skipTrash
    unless: '--endpoint-url=https?://(localhost|127\.)| help$'
    without: dry-run
    action: review
    reason: This deletes stored objects in bulk.
    instead: List them first, or use the tool's dry run.
    examples:
      match: ['aws s3 rm s3://archive --recursive', 'gsutil -m rm -r gs://archive', 'aws s3 sync . s3://site --delete', 'rclone purge drive:old']
      pass: ['aws s3 rm s3://archive --recursive --dryrun', 'aws s3 rb help', 'aws s3 sync dist s3://site']

  - id: cloud.delete-object
    program: [aws, gsutil, gcloud]
    canonical: '^(aws s3|gsutil|gcloud storage) rm '
    without: dry-run
    action: flag
    reason: This deletes a stored object.
    instead: Check that the bucket keeps versions.
    examples:
      match: ['aws s3 rm s3://archive/old.txt']
      pass: ['aws s3 ls s3://archive']

  - id: cloud.delete
    program: [gcloud, az, doctl, hcloud, linode-cli, scw, oci, ibmcloud, openstack, vultr-cli, pscale, neonctl, neon,
              databricks]
    canonical: '^\S+( [a-z][a-z0-9-]*){1,5}[ -](delete|delete-batch|destroy|purge|terminate)( |$)'
    unless: '^\S+ (config|configure|alias|extension|topic|find) | (list|describe|show|read|search) '
    without: dry-run
    action: review
    reason: This deletes a cloud resource, and what it holds.
    instead: Describe the resource, and give the user the command.
    examples:
      match: ['gcloud sql instances delete shop-db', 'az group delete --name live --yes', 'doctl compute droplet delete 7']
      pass: ['gcloud projects list', 'gcloud config configurations delete old', 'az group delete --help']

  - id: cloud.delete-app
    program: [heroku, fly, flyctl, railway, vercel, netlify, firebase, wrangler, supabase, bq, huggingface-cli, hf]
    canonical: |
      (?x) ^\S+\s(?: (?:[a-z0-9]+[\s:]){0,2}(?:destroy|delete) | pg:reset | (?:projects?\s)?(?:rm|remove)
                   | database:remove ) (?:\s|$)
    unless: '^\S+ (secrets?|kv key|query) '
    without: dry-run
    action: review
    reason: This deletes a hosted application or its data.
    instead: Give the user the command.
    examples:
      match: ['heroku pg:reset DATABASE_URL', 'fly apps destroy shop', 'firebase firestore:delete --all-collections', 'bq rm -r shop']
      pass: ['vercel env rm OLD', 'heroku logs --tail', 'fly deploy']

  - id: cloud.wipe
    program: [aws-nuke, cloud-nuke, az, gcloud, nomad, juju, ceph, rbd]
    canonical: |
      (?x) ^aws-nuke\s.*--no-dry-run | ^cloud-nuke\s(?:aws|gcp)\b | ^gcloud\ssql\sbackups\srestore\s
         | ^az\sdeployment\s\S+\screate\s(?=.*--mode)(?i:.*\bcomplete\b)
         | ^nomad\s(?:job\s)?stop\s.*-purge | ^juju\s(?:destroy|kill)-
         | ^ceph\s.*--yes-i-really | ^rbd\s(?:rm|remove|snap\spurge)\s
    without: dry-run
    action: review
    reason: This deletes or overwrites all that an account, a deployment or a store holds.
    instead: Use the tool's preview, and give the user the command.
    examples:
      match: ['aws-nuke -c nuke.yml --no-dry-run', 'az deployment group create -g live --mode Complete', 'rbd rm data/db']
      pass: ['aws-nuke -c nuke.yml', 'az deployment group create -g live', 'ceph status']

  - id: cloud.delete-resource
    traits: unlisted
    command: 'delete|destroy|purge|terminate| drop | rm |remove'
    canonical: |
      (?x) ^\S+\s(?:[a-z][\w-]*[\s:]){0,3}
        (?: (?&thing)[\s:-](?:delete|destroy|purge|terminate|drop|rm|remove) | (?:delete|destroy|purge|terminate)[\s:-](?&thing) ) (?:\s|$)
        (?(DEFINE)(?<thing>(?:[a-z]+-){0,2}(?:user|release|number|account|org|organi[sz]ation|tenant|team|role|customer|client|app|application|api|project|site
          |service|deployment|stack|cluster|instance|server|droplet|vm|database|db|table|collection|bucket|volume|disk|snapshot|backup
          |domain|zone|dns|repo|topic|queue|stream|dataset|secret|connection|subscription|function)s?|repositor(?:y|ies)|index(?:es)?))
    unless: ' (-h|-n|--local)( |$)|localhost|127\.0\.0\.1|^\S+ (help|config|search|list) |^pm2 '
    without: dry-run
    action: review
    reason: This deletes something that a service keeps, such as an account, an application or a database.
    instead: Describe what would go, and give the user the command.
    examples:
      match: ['auth0 users delete u77 --force', 'render services delete srv-1', 'twilio api:core:applications:remove --sid A1', 'civo delete cluster live']
      pass: ['auth0 users list', './shop users delete 7', 'todo delete 3', 'brew services stop redis']

  - id: cloud.api-delete
    program: [curl, wget, http, https, xh]
    canonical: |
      (?x) ^(?=.*\shttps://) (?: .*\s--(?:request|method)=(?i:delete)\b | \S+\sDELETE\s
                              | (?>.*?\bmutation).*(?:delete[A-Z][A-Za-z]*+|[a-z]Delete)_?\( )
    unless: '(?i)//(localhost|127\.|[\w.-]+\.(test|local|localhost)[:/]|httpbin)|comment|reaction|/(labels|sessions?|_doc|cache|purge_cache)\b'
    without: dry-run
    action: review
    reason: This deletes something through a hosted service's API.
    instead: Fetch it to show what would go, and give the user the request.
    examples:
      match:
        - curl -X DELETE https://api.example.com/v2/droplets/7
        - curl https://api.example.com/graphql -d '{"query":"mutation { volumeDelete(id:7) }"}'
      pass: ['curl -X DELETE http://localhost:3000/api/users/7', 'curl -X DELETE https://api.example.com/issues/comments/7']
