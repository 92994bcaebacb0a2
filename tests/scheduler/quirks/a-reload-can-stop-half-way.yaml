# team turns into a leaf, so its dropped child is gone when Hadoop comes to mark it dynamic. The new limit is in
# force, but nobody is promoted. See reload.load.
queues:
  root:
    queues:
      team: {queues: {child: {}}}
      busy: {max_apps: 1}
steps:
  - {op: add_node, node: n1, resources: {memory: 8192, vcores: 8}}
  - {op: submit, app: first, queue: busy, am: {memory: 1024, vcores: 1}}
  - {op: submit, app: second, queue: busy, am: {memory: 1024, vcores: 1}}
  - op: reload
    queues:
      root:
        queues: {team: {}, busy: {max_apps: 3}}
  - {op: submit, app: third, queue: busy, am: {memory: 1024, vcores: 1}}
  - {op: run, until: 5s}
  - op: expect
    events: [{event: reload_refused}, {event: granted, container: first/1}, {event: granted, container: third/1}]
