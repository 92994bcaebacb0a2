# Another cluster to try, in place of the workload's own.
#
#   yarnsim run workload.yaml --cluster cluster.yaml

- count: 10
  resources: 64 GiB, 16 vcores
- name: big
  count: 2
  resources: 256 GiB, 32 vcores
