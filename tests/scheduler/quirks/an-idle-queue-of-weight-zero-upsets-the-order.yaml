# Three equal queues split 12 containers 5, 4, 3, as b's undefined share ties with everyone. See tree_set.
queues:
  defaults: {policy: drf}
  root:
    queues: {a: {}, b: {weight: 0}, c: {}, d: {}}
steps:
  - {op: add_node, node: n1, resources: {memory: 12288, vcores: 12}}
  - {op: submit, app: a, queue: a}
  - {op: ask, app: a, count: 12, resources: {memory: 1024, vcores: 1}}
  - {op: submit, app: c, queue: c}
  - {op: ask, app: c, count: 12, resources: {memory: 1024, vcores: 1}}
  - {op: submit, app: d, queue: d}
  - {op: ask, app: d, count: 12, resources: {memory: 1024, vcores: 1}}
  - {op: run, until: 20s}
  - {op: expect, app: a, containers: 5}
  - {op: expect, app: c, containers: 4}
  - {op: expect, app: d, containers: 3}
