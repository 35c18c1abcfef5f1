# The base has a reader in the vault, which the camera does not see.
name: Telling the base, and not the camera
map: |
  ....#.VVV#...#...
  ....#.VVV.......D
  ....#.VVV#...#...
  S.....####...####
  ....#.OOO#...####
  ....#.OOO....####
  ....#.OOO#...####
legend: {S: start, V: vault, O: office, D: dock}
initial: start
observe:
  camera:
    front: [4, 3]
    gate: [13, 1]
  base:
    reader: [7, 0]
