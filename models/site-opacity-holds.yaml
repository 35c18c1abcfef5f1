# Wherever the robot goes unseen, it could be outside the vault.
name: No run is ever known to be in the vault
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
