# A new ask is invisible until the next update, unless a container ends first. See App.competes.
steps:
  - {op: add_node, node: n1, resources: {memory: 8192, vcores: 8}}
  - {op: submit, app: a}
  - {op: ask, app: a, count: 1, resources: {memory: 1024, vcores: 1}}
  - {op: heartbeat, node: n1}
  - {op: expect, app: a, containers: 0}
  - {op: update}
  - {op: heartbeat, node: n1}
  - {op: ask, app: a, count: 5, resources: {memory: 1024, vcores: 1}}
  - {op: heartbeat, node: n1}
  - {op: expect, events: [{event: granted, container: a/1}]}
  - {op: heartbeat, node: n1, finished: [a/1]}
  - {op: heartbeat, node: n1}
  - {op: expect, events: [{event: granted, container: a/2}]}
