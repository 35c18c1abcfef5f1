# A wall puts the second depot too far from the meeting place for the window.
name: One depot is too far for the window
map: |
  ...#....#...
  .#.#.MM.#.#.
  .#........#.
  .###.##.###.
  .A......#.B.
  ...######...
legend: {A: depot_a, B: depot_b, M: meeting}
agents:
  red: {initial: [0, 0], regions: {depot: depot_a}}
  blue: {initial: [11, 0], regions: {depot: depot_b}}
