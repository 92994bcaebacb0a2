# The AM's size was checked when the app was accepted. Hadoop checks it again for the next attempt, and throws. See
# Applications._restart.
queues:
  root: {queues: {team: {}}}
steps:
  - {op: add_node, node: n1, resources: {memory: 8192, vcores: 8}}
  - {op: submit, app: job, queue: team, am: {memory: 1024, vcores: 1}}
  - {op: run, until: 2s}
  - {op: reload, queues: {root: {queues: {team: {max: {memory: 4096, vcores: 0}}}}}}
  - {op: remove_node, node: n1}
  - op: expect
    events: [{event: lost, container: job/1}, {event: restarted, app: job}, {event: failed, app: job}]
