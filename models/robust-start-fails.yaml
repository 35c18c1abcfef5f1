# Each start can dock alone, but no commands take all four through the narrow door.
name: A door too narrow for four starts
map: |
  SS..#......#..
  SS..#......#..
  ....#..#......
  ....#..#......
  .......#...#..
  ....#..#...###
  ....#..#....DD
  ....#..#....DD
legend: {S: start, D: dock}
initial: start
