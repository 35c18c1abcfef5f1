# Can the robot always get back to the dock? It cannot climb, so it must stay off the lower floor.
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
