name: A short cut through the vault
map: |
  ####V####
  L...V...D
  ##.###.##
  ##.....##
legend: {L: lobby, V: vault, D: dock}
initial: [[0, 1], [4, 1]]
observe:
  camera:
    west: [2, 1]
    east: [6, 1]
    safe: [4, 0]
