# A plan can avoid the sensor on the shelf, but not every run does.
name: A sensor inside the vault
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
    shelf: [7, 0]
    north: [9, 1]
    south: [9, 5]
    gate: [13, 1]
