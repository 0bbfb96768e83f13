bonetrack_library(autoscoper PUBLIC bonetrack_estimation PRIVATE fmt::fmt)
