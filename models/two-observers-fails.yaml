# The camera watches the reader: the robot can keep its secret or tell the base, but not both.
name: A reader under the camera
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
    shelf: [7, 0]
    gate: [13, 1]
  base:
    reader: [7, 0]
