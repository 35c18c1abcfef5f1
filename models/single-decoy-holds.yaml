# The back camera covers the vault and its doorway, where the decoy can linger.
name: A visit to the vault that the camera cannot prove
map: |
  ....#VV#......
  ....#VV#..##..
  .##.#.##..##..
  .##...........
  .##.###.####..
  ......#....#..
  ####..#.##.#..
  S.......##...D
legend: {S: start, V: vault, D: dock}
initial: start
observe:
  camera:
    back: {rect: [5, 0, 6, 2]}
    front: {rect: [0, 0, 13, 7]}
