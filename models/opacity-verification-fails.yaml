# A crate blocks the lobby's aisle: reaching the south zone by step 6 is a giveaway.
name: A crate in the lobby's aisle
map: |
  V...#...#...L
  .##.#.#.#.#..
  ....#.#.#.#..
  .####.#.###..
  ......#......
  .###.###.##.#
  .#.........#.
  .............
legend: {V: vault, L: lobby}
initial: [vault, lobby]
observe:
  camera:
    north: {rect: [0, 0, 12, 2]}
    middle: {rect: [0, 3, 12, 5]}
    south: {rect: [0, 6, 12, 7]}
