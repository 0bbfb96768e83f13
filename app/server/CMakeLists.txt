bonetrack_library(server PUBLIC bonetrack_responder PRIVATE fmt::fmt)
