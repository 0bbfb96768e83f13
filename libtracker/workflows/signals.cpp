#include "libtracker/workflows/signals.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "libtracker/analysis/axes_guides.h"
#include "libtracker/analysis/joints.h"
#include "libtracker/base/strings.h"
#include "libtracker/workflows/contact.h"
#include "libtracker/workflows/joints.h"
#include "libtracker/workflows/ligaments.h"
#include "libtracker/workflows/motion_capture.h"

namespace bonetrack {
namespace {

std::vector<std::string> prefixed(const std::string& owner, std::vector<std::string> names) {
  for (std::string& name : names) name = owner + '.' + name;
  return names;
}

std::vector<Signal> signals_of(const Curves& curves, const PoseMarks& marks) {
  std::vector<Signal> signals;
  for (const Curve& curve : curves) signals.push_back({curve, marks.suspect.values});
  return signals;
}

/// The axis of the distal bone that runs from side to side.
int axis_across(const NamedJoint& joint, const std::vector<BoneSource>& bones) {
  if (const AxesGuide* guide = guide_named(bones[joint.bones[1]].anatomy.axes.guide))
    return body_axes(guide->lettering())[0];
  if (const AngleSet* angles = angle_set_named(joint.angles)) return body_axes(angles->lettering)[0];
  const AxesGuide* proximal = guide_named(bones[joint.bones[0]].anatomy.axes.guide);
  return proximal != nullptr ? body_axes(proximal->lettering())[0] : 0;
}

/// The place of its centre in the world, and that point's speed from the frames on either side.
std::vector<Signal> path_of(const BoneTrack& track, const Vec3& centre, std::optional<double> rate,
                            const PoseMarks& marks) {
  const int frames = static_cast<int>(marks.suspect.values.size());
  const auto place = [&](int frame) {
    return track.has_key(frame) ? *track.poses()[frame] * centre : Vec3{kNoValue, kNoValue, kNoValue};
  };
  std::vector<Signal> signals =
      signals_of({{"x", "mm"}, {"y", "mm"}, {"z", "mm"}, {"speed", rate ? "mm/s" : "mm/frame"}}, marks);
  for (int frame = 0; frame < frames; ++frame) {
    for (int axis = 0; axis < 3; ++axis) signals[axis].curve.values.push_back(place(frame)[axis]);
    signals[3].curve.values.push_back(norm(place(frame + 1) - place(frame - 1)) * rate.value_or(1) / 2);
    if (track.is_suspect(frame - 1) || track.is_suspect(frame + 1)) signals[3].suspect[frame] = 1;
  }
  return signals;
}

}  // namespace

TrialSignals::TrialSignals(Loaded loaded, const NamedTrack& track, double contact_threshold_mm, Job job)
    : loaded_(std::move(loaded)), track_(track), job_(std::move(job)) {
  track_.set_bone_count(static_cast<int>(loaded_.project.bones.size()));
  add_joints(contact_threshold_mm);
  add_ligaments();
  add_bones();
}

const Loaded& TrialSignals::with_shapes() {
  if (!loaded_.has_shapes() && !loaded_.project.bones.front().file.empty())
    loaded_.trial.bones = load_bones(loaded_.project.bones, job_);
  return loaded_;
}

void TrialSignals::add_joints(double contact_threshold_mm) {
  const std::vector<BoneSource>& bones = loaded_.project.bones;
  for (const NamedJoint& joint : joints_of(bones)) {
    JointOptions options;
    options.set_angles(joint.angles);
    std::vector<std::string> names;
    for (const Curve& curve : joint_curves({}, {}, options)) names.push_back(curve.name);
    const JointChoice choice{joint.name};
    const bool has_axes = bones[joint.bones[0]].coordinate_system && bones[joint.bones[1]].coordinate_system;
    families_.push_back({prefixed(joint.name, names), 3, [choice, has_axes](TrialSignals& self) {
                           const JointMotion motion =
                               joint_motion(has_axes ? self.loaded_ : self.with_shapes(), self.track_, {},
                                            {choice}, self.files_, self.job_);
                           return signals_of(motion.curves, motion.marks);
                         }});
    const ContactSettings settings{.choice = choice, .options = {.threshold_mm = contact_threshold_mm}};
    families_.push_back(
        {prefixed(joint.name, {"distance", "contact_area", "contact_x", "contact_y", "contact_z"}), 0,
         [settings, joint, across = axis_across(joint, bones)](TrialSignals& self) {
           JointContact contact =
               joint_contact(self.with_shapes(), self.track_, {}, settings, self.files_, self.job_);
           // As its angles are, so that left and right joints can be averaged.
           for (double& value : contact.curves[2 + across].values)
             value *= joint.side == BodySide::kLeft ? -1 : 1;
           return signals_of(contact.curves, contact.marks);
         }});
  }
}

void TrialSignals::add_ligaments() {
  for (const Ligament& ligament : ligaments_of(loaded_.project.bones)) {
    for (const bool is_strain : {false, true}) {
      LigamentSettings settings{.ligaments = {ligament}};
      // A length needs no rest length, nor a warning that there is none.
      if (!is_strain) settings.ligaments.front().rest_length_mm = 1;
      const auto measure = [settings, is_strain](TrialSignals& self) {
        const Loaded& loaded = settings.ligaments.front().wrapped.empty() ? self.loaded_ : self.with_shapes();
        const auto entry =
            ligament_lengths(loaded, self.track_, {}, settings, self.files_, self.job_).entries.front();
        return signals_of({is_strain ? entry.strain : entry.length}, entry.marks);
      };
      families_.push_back(
          {prefixed(ligament.name, {is_strain ? "strain" : "length"}), is_strain ? 0U : 1U, measure});
    }
  }
}

void TrialSignals::add_bones() {
  for (int bone = 0; bone < std::ssize(loaded_.project.bones); ++bone) {
    families_.push_back(
        {prefixed(loaded_.project.bones[bone].name, {"x", "y", "z", "speed"}), 0, [bone](TrialSignals& self) {
           const Loaded& loaded = self.with_shapes();
           return path_of(self.track_.bone(bone), loaded.trial.bones[bone].centre, loaded.frame_rate(),
                          marks_of(self.track_, {bone}));
         }});
  }
}

void TrialSignals::add_motion_capture() {
  if (!loaded_.project.motion_capture || std::exchange(has_read_capture_, true)) return;
  const MotionCapture capture = read_motion_capture(loaded_, job_);
  Family family;
  for (const Signal* signal : signals_in(capture)) {
    family.names.push_back(signal->curve.name);
    family.signals.push_back(*signal);
  }
  families_.push_back(std::move(family));
}

std::vector<std::string> TrialSignals::usual_names() const {
  std::vector<std::string> all;
  for (const Family& family : families_)
    std::copy_n(family.names.begin(), family.usual, std::back_inserter(all));
  return all;
}

std::vector<std::string> TrialSignals::names() {
  add_motion_capture();
  std::vector<std::string> all;
  for (const Family& family : families_) all.insert(all.end(), family.names.begin(), family.names.end());
  return all;
}

std::optional<Signal> TrialSignals::find(const std::string& name) {
  const auto has_it = [&](const Family& family) { return std::ranges::count(family.names, name) > 0; };
  if (std::ranges::none_of(families_, has_it)) add_motion_capture();
  const auto family = std::ranges::find_if(families_, has_it);
  if (family == families_.end()) return std::nullopt;
  if (family->signals.empty()) family->signals = family->measure(*this);
  Signal signal = family->signals.at(std::ranges::find(family->names, name) - family->names.begin());
  signal.curve.name = name;
  return signal;
}

std::vector<const Signal*> signals_in(const MotionCapture& capture) {
  std::vector<const Signal*> all;
  const auto add = [&](std::span<const Signal> some) {
    for (const Signal& signal : some) all.push_back(&signal);
  };
  for (const ForcePlate& plate : capture.plates) {
    all.push_back(&plate.normal_force);
    add(plate.force);
    add(plate.centre_of_pressure);
  }
  add(capture.channels);
  for (const Marker& marker : capture.markers) add(marker.position);
  return all;
}

Option contact_threshold_option() {
  return {.name = "--contact-threshold",
          .help = "For a signal of contact: the distance that counts as such, in mm",
          .least = 0,
          .greatest = 1000};
}

std::string unknown_signal_text(const std::string& name, const std::vector<std::string>& names) {
  constexpr std::size_t kMostListed = 40;
  const std::span listed(names.data(), std::min(names.size(), kMostListed));
  return fmt::format(
      "there is no signal {}; there are {}{}", excerpt(name),
      names.empty() ? "none" : fmt::to_string(fmt::join(listed, ", ")),
      listed.size() < names.size() ? fmt::format(" and {} more", names.size() - listed.size()) : "");
}

}  // namespace bonetrack
