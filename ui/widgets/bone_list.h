#pragma once

#include <QWidget>

#include "ui/model/session.h"

namespace bonetrack::ui {

/// The bones under their groups, with their switches. Its selection is the document's.
QWidget* make_bone_list(Session& session);

void choose_bone_colour(QWidget* parent, Session& session);
void rename_bone(QWidget* parent, Session& session);
/// Asks for the name of the group that the selected bones are to be in.
void name_bone_group(QWidget* parent, Session& session);

}  // namespace bonetrack::ui
