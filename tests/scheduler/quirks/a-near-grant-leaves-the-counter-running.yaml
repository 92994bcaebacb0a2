# The threshold is two misses. After the grant on `near` the count stands at 2, so the very next miss relaxes the
# request to its rack. Had the grant reset the counter, that would take three. See locality.take.
queues:
  scheduler: {node_locality_threshold: 1, rack_locality_threshold: 1}
steps:
  - {op: add_node, node: near, rack: /r, resources: {memory: 8192, vcores: 8}}
  - {op: add_node, node: far, rack: /r, resources: {memory: 8192, vcores: 8}}
  - {op: submit, app: a}
  - {op: ask, app: a, count: 2, resources: {memory: 1024, vcores: 1}, on: {near: 2, /r: 2}}
  - {op: update}
  - {op: heartbeat, node: far}
  - {op: heartbeat, node: near}
  - {op: heartbeat, node: far}
  - {op: expect, events: [{event: granted, node: near}, {event: granted, node: far}]}
