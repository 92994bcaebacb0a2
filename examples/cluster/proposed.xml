<?xml version="1.0"?>
<!-- fair-scheduler.xml, with a limit on running apps for root itself. -->
<allocations>
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <queueMaxAppsDefault>5</queueMaxAppsDefault>
  <queue name="root">
    <maxRunningApps>50</maxRunningApps>
    <queue name="etl">
      <weight>3</weight>
    </queue>
    <queue name="adhoc">
      <maxRunningApps>10</maxRunningApps>
    </queue>
  </queue>
</allocations>
