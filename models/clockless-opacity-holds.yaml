# The robot has no time to mimic the way through the office. Only an observer with a clock would notice.
name: Too fast, but nobody is timing it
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
