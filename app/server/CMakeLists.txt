bonetrack_library(server PUBLIC bonetrack_platform bonetrack_responder PRIVATE fmt::fmt)
