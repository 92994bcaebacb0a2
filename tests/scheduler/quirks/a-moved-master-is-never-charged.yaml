# Queue b has room for one master. One that moves in does not count, and on leaving makes room for a second.
# See submission._leave_runnable.
queues:
  scheduler: {containers_per_heartbeat: unlimited}
  root:
    queues: {a: {}, b: {max_am_share: 0.125}}
steps:
  - {op: add_node, node: n1, resources: {memory: 8192, vcores: 32}}
  - {op: submit, app: guest, queue: a, am: {memory: 1024, vcores: 1}}
  - {op: run, until: 1s}
  - {op: move, app: guest, queue: b}
  - {op: finish, app: guest}
  - {op: submit, app: x, queue: b, am: {memory: 1024, vcores: 1}}
  - {op: submit, app: y, queue: b, am: {memory: 1024, vcores: 1}}
  - {op: submit, app: z, queue: b, am: {memory: 1024, vcores: 1}}
  - {op: run, until: 5s}
  - {op: expect, queue: root.b, containers: 2}
