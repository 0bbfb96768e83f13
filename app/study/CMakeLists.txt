bonetrack_library(study PUBLIC bonetrack_cli_frame PRIVATE bonetrack_workflows fmt::fmt)
