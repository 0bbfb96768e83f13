#include "ui/model/segmenting.h"

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/json_output.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/input/text.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/scene/colour.h"
#include "libtracker/workflows/bone_loader.h"

namespace bonetrack::ui {
namespace {

/// As many as the 3D view keeps.
constexpr int kSolidCells = 70;

Volume solid_of(const Label& label, const Scan& ct) {
  VoxelBlock block;
  for (const VoxelRun& run : *label.runs) {
    block.include({run.first, run.row, run.page});
    block.include({run.end - 1, run.row, run.page});
  }
  Volume solid;
  VoxelIndex step{};
  for (int axis = 0; axis < 3; ++axis) {
    step[axis] = 1 + (block.size()[axis] - 1) / kSolidCells;
    solid.size[axis] = 1 + (block.size()[axis] - 1) / step[axis];
  }
  solid.bone_from_voxel =
      ct.patient_from_voxel *
      Affine{diagonal(position(step)), position(block.first) + 0.5 * (position(step) - Vec3{1, 1, 1})};
  std::vector<int> counts(solid.index(0, 0, solid.size[2]));
  for (const VoxelRun& run : *label.runs) {
    const std::size_t line =
        solid.index(0, (run.row - block.first[1]) / step[1], (run.page - block.first[2]) / step[2]);
    for (int column = run.first; column < run.end; ++column)
      ++counts[line + (column - block.first[0]) / step[0]];
  }
  // A thin plate fills less than half of a cell.
  for (const int count : counts) solid.voxels.push_back(3 * count >= step[0] * step[1] * step[2] ? 1 : 0);
  return solid;
}

}  // namespace

Segmenting::Segmenting(Session& session, SegmentSettings settings, std::filesystem::path seed_file)
    : session_(&session), seed_file_(std::move(seed_file)), settings_(std::move(settings)), lookup_(session) {
  if (!has_content(seed_file_)) return;
  const std::string failure = failure_of([this] {
    settings_ = settings_from(Json::parse(read_text(seed_file_, kMaxTableBytes).content).get<OptionValues>(),
                              settings_);
    history_.push_back(std::exchange(settings_.seeds, {}));
    step_ = 1;
  });
  if (!failure.empty()) session.say({Notice::Level::kWarning, "The last seeds cannot be read. " + failure});
}

void Segmenting::open(const SegmentSettings& settings) {
  problem_.clear();
  progress_ = std::make_shared<std::atomic<double>>();
  lookup_.start([this, settings, progress = progress_](const Job& stoppable) {
    Warnings warnings;
    Job job = warnings.job();
    job.stop = stoppable.stop;
    job.on_progress = [&](int done, int total) { *progress = 1.0 * done / total; };
    std::shared_ptr<Segmenter> opened;
    const std::string failure =
        failure_of([&] { opened = std::make_shared<Segmenter>(open_segmenter(settings, job)); });
    return [this, settings, opened, failure, warnings] {
      problem_ = failure;
      if (opened) {
        segmenter_ = opened;
        settings_ = settings;
        reading_warnings_ = warnings.all;
        store_seeds();
      }
      cancel();
    };
  });
  on_change();
}

void Segmenting::cancel() {
  lookup_.cancel();
  progress_.reset();
  if (segmenter_) recompute();
  on_change();
}

const Label* Segmenting::label_at(const Vec3& point) const {
  if (!segmenter_) return nullptr;
  return bonetrack::label_at(made_.labels,
                             nearest_voxel(inverse(segmenter_->ct().patient_from_voxel) * point));
}

std::vector<std::string> Segmenting::warnings() const {
  std::vector<std::string> all = reading_warnings_;
  all.insert(all.end(), made_.warnings.begin(), made_.warnings.end());
  return all;
}

void Segmenting::edit(Edit change) {
  // The bones are about to be numbered anew.
  if (is_opening()) {
    problem_ = "Wait until the bones are found.";
    return on_change();
  }
  waiting_.emplace_back([this, change = std::move(change)] { apply(change); });
  carry_on();
}

void Segmenting::add(const Seed& seed) {
  const Edit change = [this, seed](Seeds& seeds, const Segmentation& made) {
    if (!segmenter_->is_near_bone(seed.point))
      throw InputError("There is no bone at that place. Click inside one, or lower the threshold.");
    add_seed(seeds, made, seed, label_at(seed.point));
  };
  if (!waiting_.empty() || is_opening() || is_saving_) return edit(change);
  apply(change);
  on_change();
}

void Segmenting::apply(const Edit& change) {
  Seeds changed = seeds();
  problem_ = failure_of([&] { change(changed, made_); });
  if (!problem_.empty() || changed == seeds()) return;
  history_.resize(step_ + 1);
  history_.push_back(std::move(changed));
  go_to(step_ + 1);
}

void Segmenting::undo() {
  waiting_.emplace_back([this] { go_to(step_ - (can_undo() ? 1 : 0)); });
  carry_on();
}

void Segmenting::redo() {
  waiting_.emplace_back([this] { go_to(step_ + (can_redo() ? 1 : 0)); });
  carry_on();
}

void Segmenting::go_to(std::size_t step) {
  step_ = step;
  problem_.clear();
  store_seeds();
  recompute();
}

void Segmenting::store_seeds() const {
  SegmentSettings stored = settings_;
  stored.seeds = seeds();
  OptionValues values;
  for (const char* key : {"--seed", "--threshold", "--detail"}) {
    if (const auto given = table_of(stored).values(key); !given.empty()) values[key] = given;
  }
  session_->disk().submit([session = session_, file = seed_file_, text = json_line(Json(values))] {
    const std::string failure = failure_of([&] {
      make_folder(file.parent_path());
      write_file(file, text);
    });
    if (failure.empty()) return;
    session->post([session, failure] {
      session->say({Notice::Level::kWarning, "The seeds cannot be kept until you save. " + failure});
    });
  });
}

void Segmenting::recompute() {
  is_stale_ = true;
  std::map<VoxelRuns, std::shared_ptr<const Volume>> known;
  for (std::size_t label = 0; label < looks_.size(); ++label)
    known[made_.labels[label].runs] = looks_[label].solid;
  lookup_.start([this, segmenter = segmenter_, seeds = seeds(), known](const Job&) {
    Segmentation made;
    std::vector<std::shared_ptr<const Volume>> solids;
    const std::string failure = failure_of([&] {
      Segmentation found = segmenter->segment(seeds);
      if (!std::ranges::all_of(seeds, [&](const Seed& seed) { return segmenter->is_near_bone(seed.point); }))
        found.warnings.emplace_back("Some seeds are near no bone, and do nothing.");
      for (const Label& label : found.labels) {
        solids.push_back(known.contains(label.runs)
                             ? known.at(label.runs)
                             : std::make_shared<const Volume>(solid_of(label, segmenter->ct())));
      }
      made = std::move(found);
    });
    return [this, made, solids, failure] {
      if (!failure.empty()) problem_ = failure;
      show(made, solids);
    };
  });
}

void Segmenting::show(Segmentation made, const std::vector<std::shared_ptr<const Volume>>& solids) {
  // A bone keeps its colour through an edit, or else through a change of its name.
  std::vector<LabelLook> looks(made.labels.size());
  const auto offer = [&](LabelLook& look, const std::array<double, 3>& colour) {
    if (look.colour == LabelLook().colour && std::ranges::count(looks, colour, &LabelLook::colour) == 0)
      look.colour = colour;
  };
  const auto hand_down = [&](const auto& key) {
    for (std::size_t label = 0; label < looks.size(); ++label) {
      const auto old = std::ranges::find(made_.labels, std::invoke(key, made.labels[label]), key);
      if (old != made_.labels.end()) offer(looks[label], looks_[old - made_.labels.begin()].colour);
    }
  };
  hand_down(&Label::name);
  hand_down(&Label::runs);
  for (int next = 0; LabelLook & look : looks) {
    look.solid = solids[&look - looks.data()];
    while (look.colour == LabelLook().colour) {
      const auto [red, green, blue] = bone_colour(next++);
      next > kMaxBones ? void(look.colour = {red, green, blue}) : offer(look, {red, green, blue});
    }
  }
  looks_ = std::move(looks);
  made_ = std::move(made);
  is_stale_ = false;
  carry_on();
}

void Segmenting::carry_on() {
  while (!is_busy() && segmenter_ && !waiting_.empty()) {
    const std::function<void()> next = std::move(waiting_.front());
    waiting_.pop_front();
    next();
  }
  on_change();
}

void Segmenting::save(const std::filesystem::path& file,
                      std::function<void(const std::vector<BoneSource>&)> then) {
  waiting_.emplace_back([this, file, then = std::move(then)] {
    is_saving_ = true;
    lookup_.start([this, file, then, segmenter = segmenter_, settings = settings_, labels = labels(),
                   seeds = seeds(), seed_file = seed_file_](const Job&) {
      std::vector<BoneSource> bones;
      const std::string failure = failure_of([&] {
        if (labels.empty()) throw InputError("There is no bone to save. Undo, or lower the threshold.");
        RunFiles files;
        claim_label_file(file, settings, files);
        std::vector<Label> saved = labels;
        save_labels(file, segmenter->ct(), saved, seeds, true);
        bones = bones_from_labels(settings.ct, file);
        // They are now a part of the map that they have corrected.
        if (is_same_file(file, settings.labels)) std::filesystem::remove(seed_file);
      });
      return [this, then, bones, failure] {
        is_saving_ = false;
        problem_ = failure;
        waiting_.clear();
        on_change();
        if (failure.empty()) then(bones);
      };
    });
  });
  carry_on();
}

}  // namespace bonetrack::ui
