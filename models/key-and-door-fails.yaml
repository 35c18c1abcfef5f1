# The key is locked in the store.
name: A key and a door
map: |
  S...#.....#...
  ....#.###.#K.P
  ......#...D...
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
