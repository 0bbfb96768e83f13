#pragma once

// Several bones at once: their groups, their switches, and the rows in which the panels list them.

#include "ui/model/document.h"

namespace bonetrack::ui {

/// With more bones than this, the views leave out what would only clutter them.
inline constexpr int kFewBones = 6;

/// A bone, or the heading of a group.
struct BoneRow {
  std::string name{};
  std::vector<int> bones{};
  bool is_group = false;
  bool is_member = false;  ///< Of the group whose heading came last.
  bool is_folded = false;  ///< Of a group, and of its members, which are then not listed.
  bool operator==(const BoneRow&) const = default;
};

/// In the bones' order, with a group where its first bone is. A folded group opens while a part of it is
/// selected.
std::vector<BoneRow> bone_rows(const Document& document);
/// Folding a group that holds a selected bone selects the whole of it.
void fold_group(Document& document, const std::string& group, bool folded);

/// The bone with the others of its group, if it has one.
std::vector<int> group_of(const Document& document, int bone);
void select_all_bones(Document& document);
/// Adds them to the selection, or takes them out if all are in it. The last selected bone stays.
void toggle_selected(Document& document, const std::vector<int>& bones);
/// The name of the selected bone or group, or "5 bones".
std::string selection_name(const Document& document);

/// Puts the selected bones into the group, or with no name takes them out of theirs. One step of undo.
void group_selected(Document& document, const std::string& group);
void set_switch(Document& document, const std::vector<int>& bones, bool BoneSource::* which, bool on,
                const std::string& label);

struct Ball {
  Vec3 centre{};
  double diameter_mm = 0;
};

/// One that holds the selected bones in the current frame. The trial must have its volumes.
Ball ball_around_selected(const Document& document);
Ball ball_around(const Document& document, const std::vector<int>& bones, int frame);

}  // namespace bonetrack::ui
