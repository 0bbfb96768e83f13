#pragma once

#include <mutex>

#include "libtracker/mesh/signed_distance.h"
#include "libtracker/scene/named_anatomy.h"
#include "libtracker/workflows/result_output.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {

/// One ligament as options state it.
struct LigamentStatement {
  std::optional<std::string> origin{};
  std::optional<std::string> insertion{};
  std::optional<std::string> wrap{};
  std::optional<double> rest_length_mm{};

  [[nodiscard]] bool is_empty() const { return !origin && !insertion && !wrap && !rest_length_mm; }
};
void declare(OptionTable& table, LigamentStatement& statement);

/// The stored one of that name, if there is one, with what the statement says in its place.
Ligament stated_ligament(const std::string& name, const LigamentStatement& statement, const Loaded& loaded,
                         RunFiles& files, const Job& job);

struct LigamentSettings {
  std::vector<std::string> names{};
  LigamentStatement statement{};
  std::optional<int> neutral{};
  /// For front ends that hold them as values, in place of the names and the statement.
  std::vector<Ligament> ligaments{};
};
void declare(OptionTable& table, LigamentSettings& settings);

/// Finds the ways of ligaments, and keeps the surfaces that they go around. Threads may share it.
class LigamentPaths {
 public:
  /// In the world, from its origin. Empty where a bone has no pose, or there is no way.
  std::vector<Vec3> at(const Ligament& ligament, const std::vector<Bone>& bones, const NamedTrack& track,
                       int frame);

 private:
  const SignedDistance& solid_of(const Bone& bone);

  std::mutex mutex_;
  std::map<std::shared_ptr<const Volume>, SignedDistance> solids_;
};

struct LigamentLengths {
  struct Entry {
    std::string name{};
    Curve length{"length", "mm"};
    Curve strain{"strain", "percent"};
    PoseMarks marks{};
    double rest_length_mm = 0;
  };
  std::vector<Entry> entries{};

  /// Those four of each, after its name.
  [[nodiscard]] Curves columns() const;
};

/// In the selected frames. After a stop request they are incomplete.
LigamentLengths ligament_lengths(const Loaded& loaded, const NamedTrack& track,
                                 const std::optional<FrameRange>& frames, const LigamentSettings& settings,
                                 RunFiles& files, const Job& job);

Figure figure_of(const LigamentLengths& lengths, const Loaded& loaded, const Job& job);

}  // namespace bonetrack
