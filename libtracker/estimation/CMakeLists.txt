bonetrack_library(estimation PUBLIC bonetrack_registration PRIVATE fmt::fmt Threads::Threads)
