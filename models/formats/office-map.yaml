# A map as ROS's map_saver describes it. office.yaml plans on it.
image: office.pgm
resolution: 0.25
origin: [-2.5, -1.5, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
