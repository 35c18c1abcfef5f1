# The lobby is the longer way round, so the robot from the vault dawdles to keep level with it.
name: Hiding the start from an observer of the row
map: |
  VV..#......#..LL
  VV..#.####.#..LL
  ....#......#....
  .####..##..###.#
  .......##.......
  ##.###....###.##
  PP...#.##.#...PP
  PP.#...##...#.PP
  ...###....###...
  .......DD.......
legend: {V: vault, L: lobby, P: parcels, D: dock}
initial: [[0, 0], [15, 0]]
observe:
  row: y
