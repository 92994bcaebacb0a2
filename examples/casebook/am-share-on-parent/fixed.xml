<allocations>
  <queueMaxAMShareDefault>0.3</queueMaxAMShareDefault>
  <queue name="team">
    <queue name="a"/>
    <queue name="b"/>
  </queue>
</allocations>
