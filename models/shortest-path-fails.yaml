# With the farther pickup gone, the second leg takes longer than its window.
name: The dock is too far from the only pickup
map: |
  P..#......#...D
  ...#.####.#.#..
  .#.#....#...#..
  S#.####.####.#.
  .......#.......
  .#####.....###.
  ......##.#.....
  .####....#.###.
  ......##.......
legend: {S: start, P: pickup, D: dock}
initial: start
