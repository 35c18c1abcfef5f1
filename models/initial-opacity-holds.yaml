# Neither robot can take its own fastest route: each waits while the other crosses a row.
name: Hiding the start from an observer of the row
map: |
  V.....#.....#..L
  ####..#.###.#...
  ......#...#.....
  .######...####.#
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
