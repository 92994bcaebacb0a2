<?xml version="1.0"?>
<!-- A made-up cluster, in the files that a real one gives. docs/own-cluster.md tells its story. -->
<allocations>
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <queueMaxAppsDefault>5</queueMaxAppsDefault>
  <queue name="root">
    <queue name="etl">
      <weight>3</weight>
    </queue>
    <queue name="adhoc">
      <maxRunningApps>10</maxRunningApps>
    </queue>
  </queue>
</allocations>
