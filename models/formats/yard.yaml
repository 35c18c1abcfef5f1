# Two robots of a MovingAI scenario, and a guard who walks round the trees.
scenario: {file: yard.scen, agents: 2}
regions:
  swamp: {rect: [4, 3, 5, 3]}
agents:
  guard:
    path: [[3, 0], [4, 0], [5, 0], [6, 0], [6, 1], [6, 2], [5, 2], [4, 2], [3, 2], [3, 1]]
    loop: true
