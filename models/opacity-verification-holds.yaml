# The lobby is as near to each zone as the vault is.
name: Every run from the vault has an alibi
map: |
  V...#...#...L
  .##.#.#.#.#..
  ....#.#.#.#..
  .####.#.###..
  ......#......
  .###.###.##..
  .#.........#.
  .............
legend: {V: vault, L: lobby}
initial: [vault, lobby]
observe:
  camera:
    north: {rect: [0, 0, 12, 2]}
    middle: {rect: [0, 3, 12, 5]}
    south: {rect: [0, 6, 12, 7]}
