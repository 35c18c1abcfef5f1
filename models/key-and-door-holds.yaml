# The key hangs across the passage from the door.
name: A key and a door
map: |
  S...#.....#...
  ....#.###.#..P
  ......#K..D...
  .####.###.#...
  ......#...####
  GG....#.......
legend: {S: start, K: hook, D: door, P: shelf, G: dock}
initial: start
variables:
  key: {initial: false}
  load: {values: [none, parcel], initial: none}
actions:
  take: hook & !key
  lift: shelf
rules:
  - {when: action = "take", set: {key: true}}
  - {when: action = "lift", set: {load: parcel}}
require: door -> key
