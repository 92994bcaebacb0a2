<allocations>
  <queueMaxAppsDefault>5</queueMaxAppsDefault>
  <queue name="root">
    <queue name="etl">
      <maxRunningApps>15</maxRunningApps>
    </queue>
  </queue>
</allocations>
