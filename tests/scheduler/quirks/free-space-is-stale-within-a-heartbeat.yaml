# Under `fair` the AM limit for vcores is half of what is free: 4 of 8. With the figure kept current it would
# shrink with each grant, and stop at three masters. See gates.available.
queues:
  scheduler: {containers_per_heartbeat: unlimited}
steps:
  - {op: add_node, node: n1, resources: {memory: 65536, vcores: 8}}
  - {op: submit, app: a, queue: q, am: {memory: 1024, vcores: 1}}
  - {op: submit, app: b, queue: q, am: {memory: 1024, vcores: 1}}
  - {op: submit, app: c, queue: q, am: {memory: 1024, vcores: 1}}
  - {op: submit, app: d, queue: q, am: {memory: 1024, vcores: 1}}
  - {op: submit, app: e, queue: q, am: {memory: 1024, vcores: 1}}
  - {op: run, until: 5s}
  - {op: expect, queue: root.q, containers: 4}
