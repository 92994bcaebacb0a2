<allocations>
  <queueMaxAppsDefault>5</queueMaxAppsDefault>
  <queue name="root">
    <maxRunningApps>100</maxRunningApps>
    <queue name="etl">
      <maxRunningApps>15</maxRunningApps>
    </queue>
  </queue>
</allocations>
