# See demand._restate_queue.
queues:
  scheduler: {resource_types: [gpu]}
steps:
  - {op: add_node, node: n1, resources: {memory: 8192, vcores: 8, gpu: 4}}
  - {op: submit, app: a, queue: ml}
  - {op: ask, app: a, count: 3, resources: {memory: 1024, vcores: 1, gpu: 1}}
  - {op: update}
  - {op: show}
  - {op: expect, queue: root.ml, demand: {memory: 3072, gpu: 3}}
  - {op: expect, queue: root, demand: {memory: 3072, gpu: 0}}
