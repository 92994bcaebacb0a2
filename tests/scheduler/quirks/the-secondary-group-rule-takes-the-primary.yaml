# See placement._candidates.
queues:
  root:
    queues: {etl: {}, bi: {}}
  placement: [{rule: secondary_group}, {rule: reject}]
steps:
  - {op: submit, app: a, user: u, groups: [etl, bi]}
  - {op: expect, events: [{event: accepted, queue: root.etl}]}
