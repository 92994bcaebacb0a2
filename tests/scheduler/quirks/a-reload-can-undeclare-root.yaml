# Hadoop counts root as dropped when a new file has no element for it, so `specified` passes over it until a file
# declares it again. See reload._declared.
queues:
  root: &tree {queues: {fallback: {}}}
  placement: &rules [{rule: specified, create: false}, {rule: default, queue: root.fallback}]
steps:
  - {op: submit, app: before, queue: root, am: {memory: 1024, vcores: 1}}
  - {op: reload, queues: {root: *tree, placement: *rules, implied_root: true}}
  - {op: submit, app: meanwhile, queue: root, am: {memory: 1024, vcores: 1}}
  - {op: reload, queues: {root: *tree, placement: *rules}}
  - {op: submit, app: after, queue: root, am: {memory: 1024, vcores: 1}}
  - op: expect
    events:
      - {event: rejected, app: before}
      - {event: accepted, app: meanwhile, queue: root.fallback}
      - {event: rejected, app: after}
