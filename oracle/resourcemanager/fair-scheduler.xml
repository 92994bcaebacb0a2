<allocations>
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <queue name="prod">
    <weight>3</weight>
    <queue name="etl"><minResources>8192 mb, 4 vcores</minResources></queue>
    <queue name="bi"><maxResources>16384 mb, 8 vcores</maxResources><schedulingPolicy>fair</schedulingPolicy></queue>
  </queue>
  <queue name="adhoc"><maxRunningApps>1</maxRunningApps><schedulingPolicy>fifo</schedulingPolicy></queue>
</allocations>
