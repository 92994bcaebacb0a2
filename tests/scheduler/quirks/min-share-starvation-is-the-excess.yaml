# The queue lacks 2 GiB and its app asks for 5, so Hadoop preempts 3. See StarvationWatch._spread_gap.
queues:
  scheduler: {preemption: true, containers_per_heartbeat: unlimited}
  root:
    queues:
      hog: {}
      owed: {min: "2 GiB, 2 vcores", min_share_timeout: 1s}
steps:
  - {op: add_node, node: n1, resources: {memory: 16384, vcores: 16}}
  - {op: submit, app: hog, queue: hog}
  - {op: ask, app: hog, count: 16, resources: {memory: 1024, vcores: 1}}
  - {op: run, until: 2s}
  - {op: submit, app: owed, queue: owed}
  - {op: ask, app: owed, count: 5, resources: {memory: 1024, vcores: 1}}
  - {op: run, until: 20s}
  - {op: expect, app: owed, containers: 3}
