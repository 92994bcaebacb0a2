<allocations>
  <queue name="main"/>
  <queue name="small">
    <maxResources>5%</maxResources>
  </queue>
</allocations>
