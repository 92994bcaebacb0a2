# The move would leave root with its one running app, and is refused all the same. See submission.move.
queues:
  root:
    max_apps: 1
    queues: {a: {}, b: {}}
steps:
  - {op: add_node, node: n1, resources: {memory: 8192, vcores: 8}}
  - {op: submit, app: only, queue: a}
  - {op: move, app: only, queue: b}
  - {op: expect, events: [{event: move_refused, app: only}]}
