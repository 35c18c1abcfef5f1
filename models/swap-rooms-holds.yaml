# One robot ducks into the bay to let the other by.
name: Passing in a corridor
map: |
  ##############
  ######.#######
  W............E
  ##############
legend: {W: west, E: east}
agents:
  red: {initial: [0, 2], regions: {target: east}}
  blue: {initial: [13, 2], regions: {target: west}}
