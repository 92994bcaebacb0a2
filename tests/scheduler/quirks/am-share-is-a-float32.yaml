# A tenth of 10240 comes to 1025, as the share is a float32 a little above 0.1. See gates.am_limit.
queues:
  scheduler: {min_allocation: {memory: 1}, increment: {memory: 1}}
  defaults: {max_am_share: 0.1}
steps:
  - {op: add_node, node: n1, resources: {memory: 10240, vcores: 100}}
  - {op: submit, app: over, queue: a, am: {memory: 1026, vcores: 1}}
  - {op: submit, app: just, queue: a, am: {memory: 1025, vcores: 1}}
  - {op: run, until: 5s}
  - {op: expect, events: [{event: granted, container: just/1}]}
