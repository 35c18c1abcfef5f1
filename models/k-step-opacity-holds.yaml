# The two back doors look alike, so the robot waits behind its door until the visit is old enough.
name: Waiting until the news is stale
map: |
  ....#.VVV#...#...
  ....#.VVV.......D
  ....#.VVV#...#...
  S.....###########
  ....#.OOO#...####
  ....#.OOO....####
  ....#.OOO#...####
legend: {S: start, V: vault, O: office, D: dock}
initial: start
observe:
  camera:
    front: [4, 3]
    door: [[9, 1], [9, 5]]
    gate: [13, 1]
