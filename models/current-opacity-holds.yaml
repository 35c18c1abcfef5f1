# While the robot is in the vault it could be in the office. The north door gives it away only afterwards.
name: A visit that is never known at the time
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
    north: [9, 1]
    south: [9, 5]
    gate: [13, 1]
