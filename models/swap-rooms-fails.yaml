# The bay is walled off, so the corridor has no place to pass.
name: A corridor with no place to pass
map: |
  ######.#######
  ##############
  W............E
  ##############
legend: {W: west, E: east}
agents:
  red: {initial: [0, 2], regions: {target: east}}
  blue: {initial: [13, 2], regions: {target: west}}
