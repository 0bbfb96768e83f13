bonetrack_tests(scene USES bonetrack_scene)
