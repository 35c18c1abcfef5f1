# A transition system in PyTWTL's format: the courier may wait anywhere.
!Ts
name: Courier
directed: false
init: [depot]
graph:
  nodes:
    depot: {prop: !!set {}, position: [0, 0]}
    shop: {prop: !!set {parcel: null}, position: [2, 1]}
    house: {prop: !!set {door: null}, position: [4, 0]}
  edges:
    - [shop, shop, {duration: 1}]
    - [house, house, {duration: 1}]
    - [depot, shop, {duration: 2}]
    - [shop, house, {duration: 3}]
    - [house, depot, {duration: 4}]
