#pragma once

#include "ui/driver/driver.h"
#include "ui/widgets/segment_dialog.h"

namespace bonetrack::ui {

/// What a user does in the segmenting dialog. Points are in the CT's LPS coordinates.
struct SegmentSteps {
  const Driver& user;

  [[nodiscard]] SegmentDialog& dialog() const {
    return *static_cast<SegmentDialog*>(user.find("segment_dialog"));
  }
  [[nodiscard]] const Segmenting& segmenting() const { return dialog().segmenting(); }

  /// Until the labels are those of the seeds, and every view shows them.
  void settle() const {
    const auto* solids = static_cast<SolidsView*>(user.find("solids"));
    user.wait_until("the labels", [&] { return !segmenting().is_busy() && solids->is_settled(); });
  }

  /// In a slice, after a drag in another has brought that to the point.
  void click(const Vec3& point) const {
    auto& coronal = *static_cast<SliceView*>(user.find("coronal"));
    Driver::drag(coronal, coronal.place_of(point) + QPointF(20, 0), coronal.place_of(point));
    auto& axial = *static_cast<SliceView*>(user.find("axial"));
    Driver::click_at(axial, axial.place_of(point));
  }

  void seed(const QString& name, const Vec3& point) const {
    user.click("tool_seed");
    user.type("seed_name", name);
    click(point);
  }

  /// Empty for none.
  [[nodiscard]] std::string name_at(const Vec3& point) const {
    settle();
    const Label* label = segmenting().label_at(point);
    return label != nullptr ? label->name : "";
  }
};

}  // namespace bonetrack::ui
