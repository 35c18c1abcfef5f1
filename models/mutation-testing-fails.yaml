# The mutant has a crate in the east room, where the camera cannot tell cells apart.
name: A crate that no test can find
map: |
  S.....#.....
  ..##........
  ..##..#.##..
  ......#.##..
  .##...#.....
  ............
legend: {S: start}
initial: start
moves: [right, down, stay]
blocked: stay
observe:
  camera: {west: {rect: [0, 0, 6, 5]}, east: {rect: [7, 0, 11, 5]}}
agents:
  original: {}
  mutant: {obstacles: [[10, 3]]}
