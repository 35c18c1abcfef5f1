# With a crate in the aisle, the lobby has only the long way round, and the parcels come too late.
name: A crate that gives the start away
map: |
  V.....#.....#..L
  ####..#.###.#...
  ......#...#.....
  .######...######
  ....#...........
  .##.#..###.#####
  .PP.#....#....PP
  .PP.###..#.##.PP
  ........##.##...
  ####.......DD..#
legend: {V: vault, L: lobby, P: parcels, D: dock}
initial: [vault, lobby]
observe:
  row: y
