<allocations>
  <queue name="team">
    <maxAMShare>0.3</maxAMShare>
    <queue name="a"/>
    <queue name="b"/>
  </queue>
</allocations>
