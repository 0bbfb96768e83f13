#pragma once

#include <QWidget>

#include "ui/model/session.h"

namespace bonetrack::ui {

class Commands;

/// The list of bones, and the current one's pose with what is known of it.
QWidget* make_bones_panel(Session& session, const Commands& commands);

}  // namespace bonetrack::ui
