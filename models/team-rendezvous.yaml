# Four couriers on a campus. `north` collects a parcel that `south` has to deliver.
name: Hand-over
map: |
  ......#........
  .####.#.#####..
  .#....#.....#..
  .#.####.###.#..
  ...............
  .###.#####.###.
  .....#.........
  ####.#.#######.
  ...............
agents:
  north: {initial: [0, 0], regions: {stop: [3, 2], home: [14, 0]}}
  south: {initial: [14, 8], regions: {stop: [7, 6], home: [0, 8]}}
  east: {initial: [14, 2], regions: {stop: [9, 2], home: [0, 4]}}
  west: {initial: [0, 6], regions: {stop: [5, 0], home: [14, 6]}}
