# The mutant has the lower door jammed; only a test through that door notices.
name: A test that finds the jammed door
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
  mutant: {obstacles: [[6, 5]]}
