# Six robots leave their chargers on the left, each fetches an item from its own shelf and brings it
# to one of the packing stations P. The aisles are one robot wide, and W is a wet floor.
name: Warehouse
map: |
  .................
  ..#####.#####...P
  .......W.........
  ..#####.#####...P
  .................
  ..#####.#####...P
  .................
legend: {P: packing, W: wet}
agents:
  ada: {initial: [0, 0], regions: {shelf: [10, 6]}}
  bob: {initial: [0, 1], regions: {shelf: [4, 4]}}
  cyd: {initial: [0, 2], regions: {shelf: [9, 2]}}
  dot: {initial: [0, 4], regions: {shelf: [5, 2]}}
  eve: {initial: [0, 5], regions: {shelf: [11, 0]}}
  fay: {initial: [0, 6], regions: {shelf: [10, 4]}}
