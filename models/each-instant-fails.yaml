# Without the second decoy, nothing public matches the pictures at step 1.
states:
  s: {cam: 0}
  r1: {cam: 1, secret: true}
  r2: {cam: 2, secret: true}
  p1: {cam: 1, secret: true}
  p2: {cam: 2}
initial: [s]
edges: [[s, r1], [r1, r2], [s, p1], [p1, p2]]
