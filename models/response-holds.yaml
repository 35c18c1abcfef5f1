# Every request is answered two steps later.
states:
  s0: []
  s1: []
  s2: []
  s3: []
  asked: [request]
  busy: []
  served: [answer]
initial: [s0]
edges: [[s0, s1], [s0, asked], [s1, s2], [s2, s3], [s3, asked], [asked, busy], [busy, served], [served, s0]]
