packing:
  shortlist: band                     # or rank

scheduler:
  resource_types: [disk, network]
  max_allocation: 24 GiB, 12 vcores
  containers_per_heartbeat: unlimited
  reservable_nodes: 0

defaults:
  policy: drf

root:
  queues:
    shared: {}
