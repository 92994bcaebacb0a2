# In double precision, 10 nodes x the float32 0.1 is above 1 and would allow two reservations. See reservations.quota.
queues:
  scheduler: {reservable_nodes: 0.1}
steps:
  - {op: add_node, node: n0, resources: {memory: 2048, vcores: 2}}
  - {op: add_node, node: n1, resources: {memory: 2048, vcores: 2}}
  - {op: add_node, node: n2, resources: {memory: 2048, vcores: 2}}
  - {op: add_node, node: n3, resources: {memory: 2048, vcores: 2}}
  - {op: add_node, node: n4, resources: {memory: 2048, vcores: 2}}
  - {op: add_node, node: n5, resources: {memory: 2048, vcores: 2}}
  - {op: add_node, node: n6, resources: {memory: 2048, vcores: 2}}
  - {op: add_node, node: n7, resources: {memory: 2048, vcores: 2}}
  - {op: add_node, node: n8, resources: {memory: 2048, vcores: 2}}
  - {op: add_node, node: n9, resources: {memory: 2048, vcores: 2}}
  - {op: submit, app: small, queue: a}
  - {op: ask, app: small, count: 10, resources: {memory: 1024, vcores: 1}}
  - {op: run, until: 1s}
  - {op: submit, app: large, queue: b}
  - {op: ask, app: large, count: 5, resources: {memory: 2048, vcores: 1}}
  - {op: run, until: 5s}
  - {op: expect, events: [{event: reserved, app: large, node: n0}]}
