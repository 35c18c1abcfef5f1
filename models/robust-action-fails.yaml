# The dock is at the back of a bay, and a robot that is one cell off misses the door.
name: A dock behind a narrow door
map: |
  S.........
  ..........
  ..###.....
  ..###..#.#
  ......##.#
  ......##D#
legend: {S: start, D: dock}
initial: start
