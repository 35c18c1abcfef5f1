# One zone is the vault and nothing else.
name: A camera on the vault alone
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
    inside: vault
    north: [9, 1]
    south: [9, 5]
    gate: [13, 1]
