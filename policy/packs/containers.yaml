pack: containers
about: Docker, Podman and virtual machines. Images and containers can be made again; volumes cannot.
rules:
  - id: containers.delete-volumes
    program: [docker, podman, nerdctl, finch, docker-compose, podman-compose]
    canonical: |
      (?x) ^\S+\s(?: volume\s(?:rm|remove|prune) | system\s(?:prune\s.*--volumes|reset)
                   | (?:compose\s)?down\s.*--volumes ) \b
    without: dry-run
    action: review
    reason: This deletes volumes, which is where containers keep their data.
    instead: Stop or remove the containers and keep the volumes.
    examples:
      match: ['docker system prune -af --volumes', 'docker compose -f dev.yml down -v', 'docker volume rm pgdata']
      pass: ['docker compose down', 'docker volume ls', 'docker run --rm -v data:/data alpine ls']

  - id: containers.remove-all
    program: [docker, podman, nerdctl, finch]
    canonical: |
      (?x) ^\S+\s(?: system\sprune\s.*--all
                   | (?:container\s|pod\s)?rm\s(?:.*--all\b|\$\(\S+_ps(?:_-[aq]+|_--all|_--quiet)+\)) )
    without: dry-run
    action: review
    reason: This removes every container or image on the machine, other projects' too.
    instead: Remove this project's by name.
    examples:
      match: ['docker rm -f $(docker ps -aq)', 'docker system prune -a']
      pass: ['docker rm -f shop-web', 'docker rm $(docker ps -aq --filter name=shop)']

  - id: containers.remove-all-listed
    program: [docker, podman, nerdctl, finch]
    canonical: '^\S+ (container )?rm \$INPUT'
    input: {command: '\s(ps|container ls)( -[aq]+| --all| --quiet)+ *\| *xargs '}
    without: dry-run
    action: review
    reason: This removes every container on the machine, other projects' too.
    instead: Remove this project's by name.
    examples:
      match: ['docker ps -aq | xargs docker rm -f']
      pass: ['docker ps -aq --filter name=shop | xargs docker rm -f']

  - id: containers.remove-services
    program: docker
    canonical: '^docker ((stack|service|secret) (rm|remove|down) |swarm leave .*--force)'
    without: dry-run
    action: review
    reason: This takes a swarm's services or secrets away, and the swarm will not restore them.
    instead: Use `docker stack deploy` or `docker service update`.
    examples:
      match: ['docker stack rm shop', 'docker -H live service rm shop_db', 'docker swarm leave -f']
      pass: ['docker stack deploy -c stack.yml shop', 'docker service update --force shop_web', 'docker swarm leave']

  - id: containers.prune
    program: [docker, podman, nerdctl, finch]
    canonical: '^\S+ (system|container) prune'
    without: dry-run
    action: flag
    reason: This removes every stopped container on the machine.
    instead: Remove this project's by name.
    examples:
      match: ['docker container prune -f']
      pass: ['docker image prune -f']

  - id: containers.destroy-machine
    program: [vagrant, virsh, lxc, incus, multipass, colima, limactl, VBoxManage, podman, qm, pct, wsl, ddev]
    canonical: '^\S+ (destroy|undefine|vol-delete|delete|purge|machine (rm|reset)|unregistervm .*--delete)\b|^wsl .*--unregister'
    without: dry-run
    action: review
    reason: This deletes a virtual machine and its disk.
    instead: Stop it.
    examples:
      match: ['vagrant destroy -f', 'colima delete']
      pass: ['vagrant halt']
