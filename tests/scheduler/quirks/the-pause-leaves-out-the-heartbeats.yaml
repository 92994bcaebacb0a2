# A starved app is looked at again after 15 s + 10 s, not four heartbeats later. See Tuning.starvation_pause.
queues:
  scheduler: {preemption: true, containers_per_heartbeat: unlimited}
  root: {fair_share_timeout: 0s, fair_share_threshold: 1}
steps:
  - {op: add_node, node: n1, resources: {memory: 4096, vcores: 4}}
  - {op: submit, app: hog, queue: a}
  - {op: ask, app: hog, count: 4, resources: {memory: 1024, vcores: 1}}
  - {op: run, until: 1s}
  - {op: submit, app: late, queue: b}
  - {op: ask, app: late, count: 1, resources: {memory: 1024, vcores: 1}}
  - {op: run, until: 20s}
  - {op: ask, app: late, count: 1, resources: {memory: 1024, vcores: 1}}
  - {op: run, until: 40s}
  - {op: expect, events: [{event: warned, t: 1500}, {event: warned, t: 26500}]}
