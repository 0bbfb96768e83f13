#include "ui/model/bone_groups.h"

#include <algorithm>
#include <numeric>

#include "ui/model/viewport.h"

namespace bonetrack::ui {
namespace {

std::ptrdiff_t count_selected(const Document& document, const std::vector<int>& bones) {
  return std::ranges::count_if(bones, [&](int bone) { return document.is_selected(bone); });
}

std::vector<int> members_of(const Document& document, const std::string& group) {
  std::vector<int> members;
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    if (document.source(bone).group == group) members.push_back(bone);
  }
  return members;
}

}  // namespace

std::vector<BoneRow> bone_rows(const Document& document) {
  std::vector<BoneRow> rows;
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    const std::string& group = document.source(bone).group;
    const std::vector<int> members = group_of(document, bone);
    if (members.front() != bone) continue;
    const std::ptrdiff_t selected = count_selected(document, members);
    const bool is_folded = !group.empty() && document.view().folded_groups.contains(group) &&
                           (selected == 0 || selected == std::ssize(members));
    if (!group.empty()) rows.push_back({group, members, true, false, is_folded});
    for (const int member : members)
      rows.push_back({document.source(member).name, {member}, false, !group.empty(), is_folded});
  }
  return rows;
}

void fold_group(Document& document, const std::string& group, bool folded) {
  const std::vector<int> members = members_of(document, group);
  const std::ptrdiff_t selected = count_selected(document, members);
  document.change_view([&](ViewState& view) {
    view.folded_groups.erase(group);
    if (folded) view.folded_groups.insert(group);
  });
  if (folded && selected > 0 && selected < std::ssize(members)) document.select_bones(members);
  document.announce(kSelection);
}

std::vector<int> group_of(const Document& document, int bone) {
  const std::string& group = document.source(bone).group;
  return group.empty() ? std::vector{bone} : members_of(document, group);
}

void select_all_bones(Document& document) {
  std::vector<int> all(document.bone_count());
  std::iota(all.begin(), all.end(), 0);
  document.select_bones(all);
}

void toggle_selected(Document& document, const std::vector<int>& bones) {
  std::vector<int> selected = document.selected_bones();
  if (count_selected(document, bones) == std::ssize(bones)) {
    for (const int bone : bones) std::erase(selected, bone);
  } else {
    selected.insert(selected.end(), bones.begin(), bones.end());
  }
  document.select_bones(selected);
}

std::string selection_name(const Document& document) {
  const std::vector<int>& selected = document.selected_bones();
  if (selected.empty()) return {};
  const BoneSource& current = document.source(document.bone());
  if (selected.size() == 1) return current.name;
  return selected == group_of(document, document.bone()) ? current.group
                                                         : std::to_string(selected.size()) + " bones";
}

void group_selected(Document& document, const std::string& group) {
  const std::vector<int>& selected = document.selected_bones();
  if (std::ranges::all_of(selected, [&](int bone) { return document.source(bone).group == group; })) return;
  document.edit(group.empty() ? "Ungroup Bones" : "Group Bones", kSetup, [&](Content& content) {
    for (const int bone : selected) content.project.bones[bone].group = group;
  });
}

void set_switch(Document& document, const std::vector<int>& bones, bool BoneSource::* which, bool on,
                const std::string& label) {
  document.edit(label, kSetup, [&](Content& content) {
    for (const int bone : bones) content.project.bones.at(bone).*which = on;
  });
}

Ball ball_around_selected(const Document& document) {
  return ball_around(document, document.selected_bones(), document.frame());
}

Ball ball_around(const Document& document, const std::vector<int>& bones, int frame) {
  std::vector<Ball> each;
  Ball all;
  for (const int index : bones) {
    const Bone& bone = document.trial().bones.at(index);
    const std::array<Vec3, 8> corners = corners_of(*bone.volume);
    each.push_back({document.pose(index, frame) * bone.centre, norm(corners[7] - corners[0])});
    all.centre += each.back().centre / static_cast<double>(bones.size());
  }
  for (const Ball& one : each)
    all.diameter_mm = std::max(all.diameter_mm, one.diameter_mm + 2 * norm(one.centre - all.centre));
  return all;
}

}  // namespace bonetrack::ui
