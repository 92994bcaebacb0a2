# Names below root.default replace nothing, so its child is not created. See reload._declare.
queues:
  root:
    queues: {default: {}, other: {}}
steps:
  - op: reload
    queues:
      root:
        queues:
          default: {queues: {child: {weight: 3}}}
          other: {queues: {child: {weight: 3}}}
  - {op: show}
  - op: expect
    events:
      - {event: queue, queue: root}
      - {event: queue, queue: root.default}
      - {event: queue, queue: root.other}
      - {event: queue, queue: root.other.child}
