# Can the robot always get back to the dock? It cannot move up, so a wrong turn is for good.
#   hypertwtl verify ramp.yaml --ctl 'AG EF dock' --plot ramp.png
#   hypertwtl verify ramp.yaml --ctl 'EF dock' --plot safe.png
map: |
  S.........
  .###.####.
  ...#...D#.
  ##.######.
  ..........
legend: {S: start, D: dock}
initial: start
moves: [left, right, down, stay]
