# The way through the office passes a sensor, whose silence gives the visit away.
name: A sensor that stays silent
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
    passage: {rect: [10, 3, 12, 3]}
    gate: [13, 1]
