#pragma once

#include "libtracker/workflows/segment.h"
#include "ui/model/lookup.h"
#include "ui/model/seed_edits.h"

namespace bonetrack::ui {

/// How one label is shown.
struct LabelLook {
  std::array<double, 3> colour{};
  std::shared_ptr<const Volume> solid{};  ///< Coarse, for the 3D view.
};

/// A CT while the user seeds it. The work is done off the document's thread, and `on_change` follows it.
class Segmenting {
 public:
  using Edit = std::function<void(Seeds&, const Segmentation&)>;

  /// The seeds, the threshold and the detail are kept in `seed_file` after each edit, and start as they were
  /// left there.
  Segmenting(Session& session, SegmentSettings settings, std::filesystem::path seed_file);

  std::function<void()> on_change;

  /// Reads the CT and finds its bones. The seeds stay.
  void open(const SegmentSettings& settings);
  /// Stops that, and keeps what was shown before.
  void cancel();
  [[nodiscard]] bool is_opening() const { return progress_ != nullptr; }
  [[nodiscard]] double progress() const { return progress_ ? progress_->load() : 0; }
  /// Whether the labels are not yet those of the seeds.
  [[nodiscard]] bool is_busy() const { return is_opening() || is_stale_ || is_saving_; }

  /// Null until the CT is open.
  [[nodiscard]] const Segmenter* segmenter() const { return segmenter_.get(); }
  [[nodiscard]] const SegmentSettings& settings() const { return settings_; }
  [[nodiscard]] const Seeds& seeds() const { return history_[step_]; }
  [[nodiscard]] const std::vector<Label>& labels() const { return made_.labels; }
  [[nodiscard]] const std::vector<LabelLook>& looks() const { return looks_; }
  /// Null for none. Points are in the CT's LPS coordinates.
  [[nodiscard]] const Label* label_at(const Vec3& point) const;
  /// Why the last request has failed; empty if it has not.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// One step of undo. It waits until the labels are those of the edits before it.
  void edit(Edit change);
  /// The same for a seed, which does not wait unless another edit does.
  void add(const Seed& seed);
  [[nodiscard]] bool can_undo() const { return step_ > 0; }
  [[nodiscard]] bool can_redo() const { return step_ + 1 < history_.size(); }
  void undo();
  void redo();

  /// Once the labels are up to date, saves them and calls `then` with a bone for each.
  void save(const std::filesystem::path& file, std::function<void(const std::vector<BoneSource>&)> then);

 private:
  void apply(const Edit& change);
  void go_to(std::size_t step);
  void store_seeds() const;
  void recompute();
  void show(Segmentation made, const std::vector<std::shared_ptr<const Volume>>& solids);
  void carry_on();

  Session* session_;
  std::filesystem::path seed_file_;
  SegmentSettings settings_;
  std::shared_ptr<Segmenter> segmenter_;
  std::vector<Seeds> history_{{}};
  std::size_t step_ = 0;
  Segmentation made_;
  std::vector<LabelLook> looks_;
  std::vector<std::string> reading_warnings_;
  std::string problem_;
  std::shared_ptr<std::atomic<double>> progress_;
  bool is_stale_ = false;
  bool is_saving_ = false;
  std::deque<std::function<void()>> waiting_;
  Lookup lookup_;
};

}  // namespace bonetrack::ui
