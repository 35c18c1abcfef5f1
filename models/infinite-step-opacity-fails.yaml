# The site is K-step opaque, but in the end the gate tells which of the two doors it was.
name: A gate that explains an earlier door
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
