# The queues of a cluster that three groups share. docs/settings.md describes every setting.
#
#   yarnsim run examples/office-day.yaml --queues queues.yaml

# 1: decide exactly as Hadoop does. 0: always place the container that best fills the node.
# At 0.5, nobody is served while holding over twice the share of a sibling that could use the node.
tradeoff: 1

# What yarn-site.xml would say. A file given with --site overrides these.
scheduler:
  containers_per_heartbeat: dynamic   # up to half of a node's free space
  max_allocation: 32 GiB, 16 vcores   # the largest container
  preemption: true
  am_preemption: false                # killing an AM throws away all of its app's work

defaults:
  policy: drf                         # share by each queue's dominant resource, not by memory alone

root:
  queues:
    prod:
      weight: 4
      min: 20%                        # of the cluster, for each resource
      fair_share_timeout: 2m          # below half of its fair share for this long, it preempts
      preemptable: false
      queues:
        etl:
          weight: 2
        reports:
          policy: fifo                # in order of arrival

    analytics:
      weight: 2
      queues:
        adhoc:
          max: 50%                    # one runaway query cannot take the cluster
          max_apps: 40
        ml:
          weight: 2

    batch:
      policy: mrf                     # multi-resource fitness: drf's shares, but packed, as at tradeoff 0
      max: 80% memory, 90% vcores

# The first rule that names a queue wins.
placement:
  - rule: specified                   # the queue that the app asks for,
    create: false                     # if it is declared above
  - rule: default
    queue: root.analytics.adhoc
