# The ask shrinks to 2 GiB after 4 GiB were reserved. See reservations.serve_reservation.
steps:
  - {op: add_node, node: n1, resources: {memory: 4096, vcores: 4}}
  - {op: submit, app: first, queue: a}
  - {op: ask, app: first, count: 1, resources: {memory: 4096, vcores: 1}}
  - {op: run, until: 1s}
  - {op: submit, app: second, queue: b}
  - {op: ask, app: second, count: 1, resources: {memory: 4096, vcores: 1}}
  - {op: run, until: 2s}
  - {op: expect, events: [{event: reserved, app: second}]}
  - {op: ask, app: second, count: 1, resources: {memory: 2048, vcores: 1}}
  - {op: heartbeat, node: n1, finished: [first/1]}
  - {op: expect, app: second, used: {memory: 4096}}
