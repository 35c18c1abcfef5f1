# The site is current-state opaque, but the north door shows that the robot was in the vault a step ago.
name: A door that tells where the robot was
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
