#pragma once

#include "libtracker/scene/motion_capture.h"
#include "libtracker/workflows/open.h"

namespace bonetrack {

/// All that can be measured over a trial, by name: "knee.flexion", "knee.contact_area", "ACL.strain",
/// "tibia.speed", "heel.z" or "plate1.normal_force". The bones' shapes and the C3D are read when one needs
/// them.
class TrialSignals {
 public:
  /// `contact_threshold_mm` is for the areas of contact.
  TrialSignals(Loaded loaded, const NamedTrack& track, double contact_threshold_mm, Job job);

  /// Those of the stored joints' angles, and of the ligaments' lengths.
  [[nodiscard]] std::vector<std::string> usual_names() const;
  std::vector<std::string> names();
  /// Empty for a name that the trial does not have.
  std::optional<Signal> find(const std::string& name);

 private:
  /// Signals that are measured together.
  struct Family {
    std::vector<std::string> names{};
    std::size_t usual = 0;  ///< How many of the first are.
    std::function<std::vector<Signal>(TrialSignals&)> measure{};
    std::vector<Signal> signals{};
  };

  void add_joints(double contact_threshold_mm);
  void add_ligaments();
  void add_bones();
  void add_motion_capture();
  const Loaded& with_shapes();

  Loaded loaded_;
  NamedTrack track_;
  Job job_;
  RunFiles files_;
  std::vector<Family> families_;
  bool has_read_capture_ = false;
};

std::vector<const Signal*> signals_in(const MotionCapture& capture);

/// --contact-threshold.
Option contact_threshold_option();

/// Such as "there is no signal 'a'; there are b and c".
std::string unknown_signal_text(const std::string& name, const std::vector<std::string>& names);

}  // namespace bonetrack
