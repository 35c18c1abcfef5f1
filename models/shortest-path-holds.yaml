# The nearer pickup is a false friend: the farther one lies on the way to the dock.
name: The nearer pickup is the slower one
map: |
  P..#......#...D
  ...#.####.#.#..
  .#.#....#...#..
  S#.####.####.#.
  .......#.......
  .#####...P.###.
  ......##.#.....
  .####....#.###.
  ......##.......
legend: {S: start, P: pickup, D: dock}
initial: start
