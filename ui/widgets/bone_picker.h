#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "libtracker/scene/project.h"

namespace bonetrack::ui {

/// Asks which segments of a label map are to be bones, and calls `then` with those, in their order; Cancel
/// calls nothing. A few segments that all seem to be bones are taken at once, without a question.
void pick_bones(QWidget* parent, const std::vector<BoneSource>& segments,
                const std::function<void(const std::vector<BoneSource>&)>& then);

}  // namespace bonetrack::ui
