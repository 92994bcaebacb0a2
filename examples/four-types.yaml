# Four kinds of job, each heavy in another resource: twelve waves of tasks when fair, six when packed.
#
#   yarnsim run examples/four-types.yaml --tradeoff 1
#   yarnsim run examples/four-types.yaml --tradeoff 0
#
# The sizes are those of the fourType workload of YARN_Simulator (github.com/hustnn/YARN_Simulator).

queues: four-types.queues.yaml

cluster:
  - count: 10
    resources: 24 GiB, 12 vcores, 256 disk, 128 network
    phase: 0s                         # the nodes heartbeat together, so tasks start in waves

generators:
  - name: memory
    queue: shared
    count: 6
    stages:
      - {count: 10, duration: 5s, resources: "12 GiB, 1 vcore, 20 disk, 10 network"}
  - name: cpu
    queue: shared
    count: 6
    stages:
      - {count: 10, duration: 5s, resources: "2 GiB, 6 vcores, 20 disk, 10 network"}
  - name: disk
    queue: shared
    count: 6
    stages:
      - {count: 10, duration: 5s, resources: "2 GiB, 1 vcore, 128 disk, 10 network"}
  - name: network
    queue: shared
    count: 6
    stages:
      - {count: 10, duration: 5s, resources: "2 GiB, 1 vcore, 20 disk, 64 network"}
