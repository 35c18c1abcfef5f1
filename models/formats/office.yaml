# A ROS map in cells of half a metre, two pixels each way. [0, 0] is at the bottom left.
map_file: office-map.yaml
cell_size: 0.5
initial: [1, 1]
regions:
  desk: [8, 4]
