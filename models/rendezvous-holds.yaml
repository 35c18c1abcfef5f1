# Both could be there by step 13, and wait for the window.
name: Two robots load and meet on time
map: |
  ...#....#...
  .#.#.MM.#.#.
  .#........#.
  .###.##.###.
  .A........B.
  ...######...
legend: {A: depot_a, B: depot_b, M: meeting}
agents:
  red: {initial: [0, 0], regions: {depot: depot_a}}
  blue: {initial: [11, 0], regions: {depot: depot_b}}
