#include "libtracker/workflows/segment.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/io/volumes/label_file.h"
#include "libtracker/io/volumes/scan_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/scene/subject_change.h"
#include "libtracker/segmentation/corrected_labels.h"
#include "libtracker/segmentation/labels.h"
#include "libtracker/workflows/bone_loader.h"
#include "libtracker/workflows/selection.h"
#include "libtracker/workflows/source_options.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

Seed parse_seed(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  const std::vector<std::string> words = split_list(text.substr(colon + 1));
  Seed seed{.name = std::string(trimmed(text.substr(0, colon)))};
  for (int axis = 0; axis < 3; ++axis) {
    const auto number =
        colon != std::string::npos && words.size() == 3 ? parse_number(words[axis]) : std::nullopt;
    if (!number || !std::isfinite(*number) ||
        std::ranges::any_of(seed.name, [](unsigned char letter) { return letter < ' '; }))
      throw InputError(
          fmt::format("--seed {}: give a name and a point in mm, as in tibia:12.5,-40,310", text));
    seed.point[axis] = *number;
  }
  return seed;
}

std::string format_seed(const Seed& seed) {
  return fmt::format("{}:{},{},{}", seed.name, seed.point.x, seed.point.y, seed.point.z);
}

/// A stack's map is stored as the stack is, so that it stays true under another flip or voxel size.
BoneSource as_stored(BoneSource ct) {
  ct.flip = {};
  ct.legacy_placement = false;
  return ct;
}

std::vector<Label> read_given_labels(const BoneSource& source, const Scan& ct,
                                     const SegmentSettings& settings, const Job& job) {
  const fs::path& labels = settings.labels;
  std::map<fs::path, std::vector<Segment>> by_file;
  for (const BoneSource& bone : bones_from_labels(source, labels)) {
    const auto& [file, value, layer, stamp] = *bone.label;
    const auto known = std::ranges::find_if(settings.named, std::bind_front(is_same_segment, bone));
    const bool is_taken = std::ranges::count(settings.named, bone.name, &BoneSource::name) > 0;
    by_file[file].push_back(
        {known != settings.named.end() ? known->name : bone.name + (is_taken ? "_2" : ""), value, layer});
  }
  std::vector<Label> all;
  for (const auto& [file, segments] : by_file) {
    if (job.stopped()) return {};
    std::ranges::move(labels_on_ct(ct, read_labels_on(source, ct, file, job), segments),
                      std::back_inserter(all));
  }
  if (all.empty()) {
    throw InputError(labels, fmt::format("it covers nothing of {}; check that it belongs to this CT",
                                         source.file.string()));
  }
  return all;
}

/// None if it cannot be read, or is of another CT.
std::vector<Label> labels_in(const fs::path& file, const Scan& ct) {
  try {
    const Scan map = read_scan(file);
    std::vector<Segment> segments = find_segments(map);
    for (Segment& segment : segments) {
      if (segment.name.empty()) segment.name = fmt::format("label{}", segment.value);
    }
    return segments.size() <= kMaxBones ? labels_on_ct(ct, map, segments) : std::vector<Label>();
  } catch (const InputError&) {
    return {};
  }
}

void give_values(std::vector<Label>& labels, const std::vector<Label>& older) {
  std::set<int> taken;
  const auto take = [&](Label& label, int value) {
    if (label.value == 0 && value > 0 && taken.insert(value).second) label.value = value;
  };
  const auto hand_down = [&](const auto& is_heir) {
    for (Label& label : labels) {
      for (const Label& old : older) {
        if (label.value == 0 && is_heir(label, old)) take(label, old.value);
      }
    }
  };
  std::vector<int> own;
  for (Label& label : labels) own.push_back(std::exchange(label.value, 0));
  hand_down(
      [](const Label& label, const Label& old) { return label.name == old.name && !is_unnamed(old.name); });
  hand_down([](const Label& label, const Label& old) {
    return 4 * shared_voxel_count(label, old) > voxel_count(label) + voxel_count(old);
  });
  for (const Label& old : older) taken.insert(old.value);
  for (std::size_t index = 0; index < labels.size(); ++index) take(labels[index], own[index]);
  for (int next = 1; Label & label : labels) {
    while (label.value == 0) take(label, next++);
  }
}

Segmentation bones_of(Segmenter& segmenter, const SegmentSettings& settings, const Job& job) {
  for (const Seed& seed : settings.seeds) {
    if (segmenter.is_near_bone(seed.point)) continue;
    throw InputError(settings.ct.file,
                     fmt::format("the seed {} is near no bone; give it in LPS coordinates, which are 3D "
                                 "Slicer's R and A with their signs changed, or lower --threshold",
                                 format_seed(seed)));
  }
  Segmentation result = segmenter.segment(settings.seeds);
  if (settings.seeded_only) {
    std::erase_if(result.labels, [&](const Label& label) {
      return std::ranges::count(settings.seeds, label.name, &Seed::name) == 0;
    });
  }
  if (result.labels.empty()) {
    throw InputError(settings.ct.file,
                     settings.seeds.empty()
                         ? "no bone is found in it; check that it is a CT, or give --threshold"
                         : "the seeds leave no bone of it; give a seed with a name");
  }
  for (const std::string& warning : result.warnings) job.warn(settings.ct.file.string() + ": " + warning);
  return result;
}

SegmentedBone summary_of(const Label& label, const Segmentation& result, const Scan& ct) {
  const auto anchor = result.anchors.find(label.name);
  Vec3 point = anchor != result.anchors.end() ? anchor->second
                                              : ct.patient_from_voxel * inner_voxel(label, result.labels);
  for (int axis = 0; axis < 3; ++axis) point[axis] = std::round(point[axis] * 1000) / 1000;
  return {label.name, label.value, volume_mm3(label, ct), point};
}

}  // namespace

void declare(OptionTable& table, SegmentSettings& settings) {
  using Values = OptionTable::Values;
  table.add(
      {.name = "--seed",
       .help =
           "A point in a bone, in the CT's LPS coordinates in mm. Several may share a name; one with no name "
           "drops what it is in",
       .value_name = "NAME:X,Y,Z",
       .repeated = true},
      [&settings] {
        Values texts;
        std::ranges::transform(settings.seeds, std::back_inserter(texts), format_seed);
        return texts;
      },
      [&settings](const Values& texts) {
        settings.seeds.clear();
        std::ranges::transform(texts, std::back_inserter(settings.seeds), parse_seed);
      });
  table.add(settings.seeded_only, {.name = "--seeded-only", .help = "Leave out the bones that have no seed"});
  table.add(settings.labels, {.name = "--labels",
                              .help = "A label map, or a folder of masks, that the seeds correct",
                              .value_name = "PATH"});
  table.add(settings.threshold,
            {.name = "--threshold",
             .help = "The CT's value above which a voxel is bone (default: 90 HU above muscle, "
                     "or the like on another scale)",
             .value_name = "VALUE",
             .least = -kAirOffset,
             .greatest = 65535});
  table.add(settings.detail_mm, {.name = "--detail",
                                 .help = "The size of the voxels that bones are parted on (default: 1 for a "
                                         "human's bones, and less for smaller ones)",
                                 .value_name = "MM",
                                 .least = kMinVoxelSize,
                                 .greatest = 10});
  for (const char* key : {"--series", "--voxel-size"}) {
    table.add(
        table_of(settings.ct).option(key), [&settings, key] { return table_of(settings.ct).values(key); },
        [&settings, key](const Values& values) { table_of(settings.ct).set(key, values); });
  }
  table.add(settings.force,
            {.name = "--force", .help = "Replace a label map that the window or another program has saved"});
}

Segmenter open_segmenter(const SegmentSettings& settings, const Job& job) {
  const BoneSource source = as_stored(settings.ct);
  const auto ct = std::make_shared<Scan>(read_ct(source, kAirOffset, job));
  std::vector<Label> given;
  if (!settings.labels.empty()) given = read_given_labels(source, *ct, settings, job);
  if (is_image_stack(source.file)) ct->patient_from_voxel = {diagonal(*source.voxel_size)};
  SegmentationOptions options{.detail_mm = settings.detail_mm};
  if (settings.threshold) options.threshold = *settings.threshold + kAirOffset;
  return {ct, options, std::move(given), job};
}

void claim_label_file(const fs::path& file, const SegmentSettings& settings, RunFiles& files) {
  if (extension_of(file) != ".nrrd") throw InputError(file, "a label map's name ends in .seg.nrrd");
  files.add_input(settings.ct.file, "the CT");
  files.claim_in_place(file, {});
}

void save_labels(const fs::path& file, const Scan& ct, std::vector<Label>& labels,
                 std::span<const Seed> seeds, bool are_clicks) {
  give_values(labels, has_content(file) ? labels_in(file, ct) : std::vector<Label>());
  std::string text;
  for (const Seed& seed : seeds) text += format_seed(seed) + '\n';
  write_label_file(file, {ct.size, ct.patient_from_voxel, labels, text, are_clicks ? kClicksKey : kSeedsKey});
}

std::vector<SegmentedBone> segment_ct(const fs::path& file, const SegmentSettings& settings, RunFiles& files,
                                      const Job& job) {
  if (settings.seeded_only && settings.seeds.empty()) throw InputError("--seeded-only needs a --seed");
  claim_label_file(file, settings, files);
  if (has_content(file) && !settings.force && !is_own_label_file(file))
    throw InputError(
        file,
        "the window or another program has saved it, so it may hold someone's work; replace it with --force");
  Segmenter segmenter = open_segmenter(settings, job);
  if (job.stopped()) return {};
  Segmentation result = bones_of(segmenter, settings, job);
  if (job.stopped()) return {};
  save_labels(file, segmenter.ct(), result.labels, settings.seeds);
  std::vector<SegmentedBone> bones;
  for (const Label& label : result.labels) bones.push_back(summary_of(label, result, segmenter.ct()));
  return bones;
}

Facts describe(const std::vector<SegmentedBone>& bones) {
  std::vector<Facts> rows;
  for (const auto& [name, value, volume, point] : bones) {
    rows.emplace_back()
        .text("name", name)
        .number("value", value)
        .number("volume_mm3", volume)
        .numbers("point", {point.x, point.y, point.z});
  }
  return Facts().list("bones", rows);
}

fs::path label_file_name(const fs::path& ct, const fs::path& folder, int count) {
  const std::string number = count > 1 ? fmt::format("_{}", count) : "";
  return folder / path_from_utf8(fmt::format("{}_bones{}.seg.nrrd", default_bone_name(ct), number));
}

fs::path segment_into(const fs::path& folder, const BoneSource& ct, const Job& job) {
  const SegmentSettings settings{.ct = ct};
  Segmenter segmenter = open_segmenter(settings, job);
  if (job.stopped()) throw InputError(ct.file, "its segmentation was stopped");
  std::vector<Label> labels = bones_of(segmenter, settings, job).labels;
  // The other trials of a subject find the map of the first.
  const auto is_equal = [](const Label& a, const Label& b) { return a.name == b.name && *a.runs == *b.runs; };
  fs::path file = label_file_name(ct.file, folder);
  for (int count = 2;
       is_present(file) && !std::ranges::equal(labels, labels_in(file, segmenter.ct()), is_equal);)
    file = label_file_name(ct.file, folder, count++);
  if (!is_present(file)) save_labels(file, segmenter.ct(), labels, {});
  job.warn(
      fmt::format("{}: it has been split into {} bones, which nobody has looked at; open {} in the window or "
                  "in 3D Slicer",
                  ct.file.string(), labels.size(), file.string()));
  return file;
}

}  // namespace bonetrack
