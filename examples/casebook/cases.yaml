# Incidents that operators of the Fair Scheduler have reported in public. Each folder holds a scenario, the queue
# file that causes the trouble, and a fixed one. In a folder:
#
#   yarnsim replay scenario.yaml                        fails its expectations
#   yarnsim DIAGNOSIS                                   says why
#   yarnsim replay scenario.yaml --queues fixed.yaml    passes (or fixed.xml)

- name: tiny-weight
  title: An AM waits beside 12 GiB of free memory
  report: YARN-5077
  story: >-
    A queue for spare capacity has a weight of 0.01. While its sibling runs anything at all, its fair share is 162 MiB,
    and half of that is no room for an AM. Oddly a weight of 0 works, as the limit then goes by what is free.
  fix: Turn the queue's AM share off, or give it a minimum of 2 GiB.
  diagnosis: why scenario.yaml --app query
  app: query

- name: only-masters
  title: Four AMs take all four vcores
  report: YARN-4866
  story: >-
    The node has memory to spare but only four vcores. With the AM share off, or a queue for each app, four AMs start
    and each waits for a task that can never be placed.
  fix: Let root run two apps at a time.
  diagnosis: why scenario.yaml --app job-1
  app: job-1

- name: crowded-queue
  title: Ten apps start at once, and all finish late
  report: YARN-4039
  story: >-
    Ten equal apps enter one queue. Their AMs hold almost a third of the cluster, they share the rest, and the first
    finishes after eleven minutes. Three at a time, the first is done in four and even the last is earlier.
  fix: Limit the queue to three running apps, or its AM share to 0.1.
  diagnosis: why scenario.yaml --app job-1
  app: job-1

- name: default-caps-root
  title: A queue that may run 15 apps runs 5
  report: YARN-10839
  story: >-
    queueMaxAppsDefault was meant for queues without a limit of their own. Root is one of them, so the whole cluster
    runs five apps.
  fix: Give root a limit of its own.
  diagnosis: check queues.xml
  app: job-6

- name: no-vcores
  title: Five percent of 15 vcores is none
  report: YARN-8248
  story: >-
    A small queue is capped at 5% of the cluster, which rounds down to no vcores. An app with an AM is rejected, and
    one without fails at its first request. A maximum that is above zero but below one container would accept them,
    and keep them waiting for ever.
  fix: Raise the maximum.
  diagnosis: check queues.xml --nodes 3 --node-size '32 GiB, 5 vcores'
  app: managed

- name: half-idle
  title: Preemption is on, but the cluster is too idle for it
  report: YARN-3627
  story: >-
    Two queues compete under a parent's maximum of 4 GiB, and the first app has it all. The rest of the cluster is
    idle, so its use never passes the threshold above which Hadoop looks for starved apps.
  fix: Lower the utilization threshold, and raise the fair-share threshold for an even split.
  diagnosis: why scenario.yaml --app second
  app: second

- name: threshold-of-one
  title: Preemption waits for a cluster that is more than full
  report: a set-up guide
  story: >-
    The utilization threshold is 1.0, to preempt only on a full cluster. But use must exceed the threshold, so nothing
    is ever preempted.
  fix: Keep the threshold below 1.
  diagnosis: check queues.yaml
  app: second

- name: siblings
  title: Preemption stops at half of a fair share
  report: YARN-3405
  story: >-
    A starved queue takes a container from its sibling, and rightly none from the queue outside that has just its
    share. But it stops at one of the two that it is owed, as it is then no longer below half of its share.
  fix: Set the fair-share threshold to 1.
  diagnosis: why scenario.yaml --app second
  app: second

- name: killed-master
  title: Preemption kills an AM, and with it a whole app
  report: YARN-7655
  story: >-
    When a starved app asks for the node of an AM, a task elsewhere dies instead. But when only the AM's place is
    large enough, the AM dies, and its app starts again from nothing.
  fix: Turn AM preemption off.
  diagnosis: why scenario.yaml --app training
  app: training

- name: clumped-maps
  title: Ten maps land on two of ten nodes
  report: MAPREDUCE-2905
  story: >-
    With no limit on containers per heartbeat, the first nodes to report take a whole job, which then shares their
    disks while the others idle. A limit spreads it, at the price of a slower start for large jobs.
  fix: Hand out at most two containers at each heartbeat.
  diagnosis: why scenario.yaml --app ten-maps
  app: ten-maps

- name: rounded-up
  title: Containers of 1,500 MiB take 2 GiB each
  report: HIVE-17292
  story: >-
    The minimum allocation was lowered to 512 MiB, yet only four containers fit on a node of 8 GiB. The Fair Scheduler
    rounds by an increment of its own, which is still 1 GiB.
  fix: Lower the increment too.
  diagnosis: why scenario.yaml --app query
  app: query

- name: am-share-on-parent
  title: The scheduler does not start
  report: YARN-10528
  story: >-
    maxAMShare stands on a parent, in the hope that its children inherit it. Hadoop refuses the whole file: it does
    not start with it, and on a reload keeps the old queues.
  fix: Set it on the leaves, or as queueMaxAMShareDefault.
  diagnosis: check queues.xml
