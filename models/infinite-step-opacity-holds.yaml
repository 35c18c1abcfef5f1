# The gate proves a visit to the vault, but no door tells when, if the robot takes its time.
name: A visit whose time stays unknown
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
    gate: [13, 1]
