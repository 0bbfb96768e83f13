bonetrack_library(responder PUBLIC bonetrack_workflows PRIVATE fmt::fmt)
