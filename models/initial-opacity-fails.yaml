# The lobby's only door leads up a row first, which a robot in the vault's corridor cannot copy.
name: A start that the row gives away
map: |
  #####......#....
  VV..#.####...#LL
  ###.#......#####
  ###.#..##..#....
  .......##.......
  ##.###....###.##
  PP...#.##.#...PP
  PP.#...##...#.PP
  ...###....###...
  .......DD.......
legend: {V: vault, L: lobby, P: parcels, D: dock}
initial: [[0, 1], [15, 1]]
observe:
  row: y
