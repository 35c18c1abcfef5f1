# The round takes 32 moves, and the robot calls at the charger twice.
name: A patrol that recharges
map: |
  W...........E
  .####...####.
  .####.C.####.
  .###########.
  H............
legend: {H: home, W: west, E: east, C: charger}
initial: home
variables:
  battery: {range: [0, 20], initial: 20}
actions:
  charge: charger
rules:
  - {when: action != "stay", set: {battery: battery - 1}}
  - {when: action = "charge", set: {battery: 20}}
