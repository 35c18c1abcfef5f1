# The site is current-state opaque, but a decoy that waits in the office cannot follow through the north door.
name: No one decoy serves throughout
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
