pack: kubernetes
about: Deleting what a cluster does not bring back by itself.
rules:
  - id: kubernetes.delete-data
    program: [kubectl, oc, k, kubecolor]
    canonical: |
      (?ix) ^\S+\sdelete\s(?:(?:foreground|background|orphan)\s)?(?:\S+,)?
        (?:ns|namespaces?|projects?|pvc?s?|persistentvolume(?:claim)?s?|crds?|customresourcedefinitions?
          |nodes?|sts|statefulsets?|all) (?:[\s/,.]|$)
    without: dry-run
    action: review
    reason: This deletes a namespace, volume or definition, and all the data under it.
    instead: Try it with `--dry-run=server`, and let the user confirm the cluster.
    examples:
      match: ['kubectl --context live delete ns shop', 'kubectl delete pvc/data-0', 'kubectl -n a delete deploy,pvc web']
      pass: ['kubectl delete pod web-1', 'kubectl delete ns shop --dry-run=client', 'kubectl auth can-i delete ns']

  - id: kubernetes.delete-workload
    program: [kubectl, oc, k, kubecolor]
    canonical: |
      (?ix) ^\S+\s(?: delete\s(?:.*--(?:all|all-namespaces|filename|kustomize)\b
                      | (?:deploy(?:ments?)?|svc|services?|secrets?|ds|daemonsets?|ing|ingress(?:es)?)[\s/,.])
                    | drain\s | replace\s.*--force | apply\s(?=.*--prune).*--all\b
                    | scale\s(?=.*--all\b).*--replicas=0(?:\s|$) )
    without: dry-run
    action: review
    reason: This takes running services down, and the cluster will not restore them.
    instead: Use `kubectl rollout restart` or `kubectl apply`.
    examples:
      match: ['kubectl delete pods --all', 'kubectl delete -f k8s/', 'kubectl delete deployment web', 'kubectl drain node-1']
      pass: ['kubectl delete job migrate', 'kubectl apply -f k8s/']

  - id: kubernetes.delete-listed
    program: [kubectl, oc, k, kubecolor]
    canonical: '^\S+ delete \$'
    # Unless all that the call lists is a choice of pods or jobs.
    input:
      command: |
        (?x) \sget\s(?!(?:pods?|po|jobs?)\s)
           | ^(?!.*\sget\s\w+\s(?:[^;&|\n]*\s)?(?:-l|--selector|--field-selector|\|\s*(?:e?grep|head|tail)\s))
    without: dry-run
    action: review
    reason: This deletes whatever a listing or a variable names, which cannot be known before it runs.
    instead: Name the kind, as in `kubectl delete pod NAME`.
    examples:
      match:
        - kubectl delete "$WHAT"
        - kubectl get ns -o name | grep shop | xargs kubectl delete
        - kubectl get pods -o name | xargs kubectl delete
      pass:
        - kubectl get pods -o name | grep web- | xargs kubectl delete
        - kubectl delete $(kubectl get jobs -l app=shop -o name)

  - id: kubernetes.uninstall
    program: [helm, helmfile, flux, argocd, eksctl, kops, kubeadm, velero, talosctl, skaffold]
    canonical: '^\S+ (uninstall|delete|del|un|destroy|reset|(app|backup) delete)( |$)'
    without: dry-run
    action: review
    reason: This removes a release or a cluster, with what it holds.
    instead: Roll back or upgrade it.
    examples:
      match: ['helm -n shop uninstall db', 'eksctl delete cluster --name live']
      pass: ['helm upgrade --install web .', 'helm repo remove old', 'helm uninstall db --dry-run']

  - id: kubernetes.delete-local-cluster
    program: [kind, minikube, k3d]
    canonical: '^\S+ (cluster )?delete\b'
    without: dry-run
    action: flag
    reason: This deletes a local cluster.
    instead: Stop it if its content is still wanted.
    examples:
      match: ['kind delete cluster']
      pass: ['minikube stop']
