<allocations>
  <queue name="main"/>
  <queue name="small">
    <maxResources>5% memory, 20% cpu</maxResources>
  </queue>
</allocations>
