bonetrack_library(bench PUBLIC bonetrack_workflows PRIVATE bonetrack_synthetic fmt::fmt)
