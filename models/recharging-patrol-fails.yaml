# This battery does not last from the charger to the east post and back.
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
  battery: {range: [0, 15], initial: 15}
actions:
  charge: charger
rules:
  - {when: action != "stay", set: {battery: battery - 1}}
  - {when: action = "charge", set: {battery: 15}}
