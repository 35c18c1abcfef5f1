# The doors are wide enough for all four starts at once.
name: One sequence of commands for four starts
map: |
  SS..#......#..
  SS..#......#..
  ....#..#......
  ....#..#......
  .......#...#..
  .......#...###
  ....#..#....DD
  ....#..#....DD
legend: {S: start, D: dock}
initial: start
