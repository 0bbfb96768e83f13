bonetrack_library(io_input PUBLIC bonetrack_platform nlohmann_json::nlohmann_json PRIVATE fmt::fmt)
