# The back camera covers the vault and nothing else.
name: A camera on the vault alone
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
    back: vault
    front: {rect: [0, 0, 13, 7]}
