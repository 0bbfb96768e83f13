#include "libtracker/io/project/batch_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "libtracker/base/error.h"
#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/table.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_at(const Text& text, std::ptrdiff_t offset, const std::string& cause) {
  const std::string_view before =
      std::string_view(text.content).substr(0, std::max<std::ptrdiff_t>(0, offset));
  throw InputError(text.file, static_cast<int>(1 + std::ranges::count(before, '\n')), cause);
}

/// An element whose name and attributes match in any case.
class Element {
 public:
  Element(const Text& text, pugi::xml_node node) : text_(&text), node_(node) {}

  [[nodiscard]] bool is(std::string_view name) const { return lower_case(node_.name()) == lower_case(name); }

  /// Without a fallback, the attribute must be there.
  [[nodiscard]] int integer(std::string_view name, int greatest,
                            std::optional<int> fallback = std::nullopt) const {
    for (const pugi::xml_attribute& attribute : node_.attributes()) {
      if (lower_case(attribute.name()) != lower_case(name)) continue;
      const std::string text = lower_case(trimmed(attribute.value()));
      if (greatest == 1 && (text == "true" || text == "false")) return text == "true" ? 1 : 0;
      const double value = parse_number(text).value_or(-1);
      if (value >= 0 && value <= greatest && value == std::floor(value)) return static_cast<int>(value);
      fail(
          fmt::format("has {} {}, which must be a whole number from 0 to {}", name, excerpt(text), greatest));
    }
    if (!fallback) fail(fmt::format("needs the attribute {}", name));
    return *fallback;
  }

  [[nodiscard]] bool flag(std::string_view name, bool fallback) const {
    return integer(name, 1, fallback ? 1 : 0) == 1;
  }

  /// A relative path starts at the batch file, or else at the working folder.
  [[nodiscard]] fs::path path(const Job& job) const {
    const std::string_view written = trimmed(node_.text().get(), " \t\n\"");
    if (written.empty()) fail("must hold a path");
    const fs::path found = locate(text_->file, written, job);
    return is_present(found) || !is_present(path_from_utf8(written)) ? found : path_from_utf8(written);
  }

  [[nodiscard]] Pose matrix_by_columns() const {
    std::string content = node_.text().get();
    std::ranges::replace_if(
        content, [](char letter) { return letter == ',' || letter == '\n' || letter == '\t'; }, ' ');
    std::istringstream words(content);
    std::vector<double> values;
    for (std::string word; words >> word;) values.push_back(parse_number(word).value_or(std::nan("")));
    const std::optional<Pose> pose = pose_from_matrix(values, false);
    if (!pose) fail("must hold a rotation and a translation, as the 16 values of a matrix by columns");
    return *pose;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    fail_at(*text_, node_.offset_debug(), fmt::format("{} {}", excerpt(node_.name()), cause));
  }

 private:
  const Text* text_;
  pugi::xml_node node_;
};

void add_to_trial(const Element& element, const Job& job, BatchTrial& trial) {
  if (element.is("Pivot")) {
    trial.pivots[element.integer("id", kMaxBones - 1)] = inverse(element.matrix_by_columns());
  } else if (element.is("TrackingData")) {
    if (!trial.start.empty()) element.fail("comes twice for one Trial; repeat the Trial too");
    trial.start = element.path(job);
    trial.layout = {.matrix = element.flag("Matrix", true),
                    .by_rows = element.flag("Rows", true),
                    .commas = element.flag("Commas", true),
                    .unit = element.flag("cm", false) ? LengthUnit::kCentimetre : LengthUnit::kMillimetre,
                    .radians = element.flag("rad", false)};
    trial.interpolate = element.flag("interpolate", false);
  } else {
    constexpr int kMaxRepeats = 10'000;
    trial.passes.push_back({element.integer("Start", kMaxFrames), element.integer("End", kMaxFrames),
                            element.integer("Guess", 3, 0), element.integer("Iterations", kMaxRepeats, 1)});
  }
}

}  // namespace

BatchFile parse_batch(const Text& text, const Job& job) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(text.content.data(), text.content.size(),
                                                             pugi::parse_default, pugi::encoding_utf8);
  if (!parsed)
    fail_at(text, parsed.offset, fmt::format("this is not valid XML: {}", lower_case(parsed.description())));
  const Element root(text, document.document_element());
  if (!root.is("Batch")) root.fail("stands where a batch file has 'Batch'");
  BatchFile batch{.file = text.file};
  for (const pugi::xml_node& node : document.document_element().children()) {
    if (node.type() != pugi::node_element) continue;
    const Element element(text, node);
    if (element.is("GPUDevice")) {
      batch.opencl_platform_and_device = {element.integer("Platform", 1000, 0),
                                          element.integer("Device", 1000, 0)};
    } else if (element.is("Trial")) {
      batch.trials.push_back({.trial = element.path(job)});
    } else if (element.is("Pivot") || element.is("TrackingData") || element.is("TrackingOptions")) {
      if (batch.trials.empty()) element.fail("must come after a Trial");
      add_to_trial(element, job, batch.trials.back());
    } else {
      job.warn(fmt::format("{}: the element {} is not known, and is ignored", text.file.string(),
                           excerpt(node.name())));
    }
  }
  const auto incomplete = [](const BatchTrial& trial) { return trial.start.empty() || trial.passes.empty(); };
  if (batch.trials.empty() || std::ranges::any_of(batch.trials, incomplete)) {
    root.fail("needs a Trial, each with its TrackingData and TrackingOptions");
  }
  return batch;
}

std::string format_batch(const BatchFile& batch) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("Batch");
  const auto add = [&](const char* name, const std::string& content,
                       std::initializer_list<std::pair<const char*, int>> attributes) {
    pugi::xml_node node = root.append_child(name);
    for (const auto& [key, value] : attributes) node.append_attribute(key) = value;
    if (!content.empty()) node.text() = content.c_str();
  };
  const auto whole = [](const fs::path& path) {
    const fs::path real = real_path(path);
    return utf8_from_path(real.empty() ? absolute_path(path) : real);
  };
  if (const auto& device = batch.opencl_platform_and_device)
    add("GPUDevice", "", {{"Platform", (*device)[0]}, {"Device", (*device)[1]}});
  for (const BatchTrial& trial : batch.trials) {
    add("Trial", whole(trial.trial), {});
    for (const auto& [bone, pivot] : trial.pivots) {
      add("Pivot", fmt::format("{}", fmt::join(matrix_from_pose(inverse(pivot), false), ",")),
          {{"id", bone}});
    }
    const TrackLayout& layout = trial.layout;
    add("TrackingData", whole(trial.start),
        {{"Matrix", layout.matrix},
         {"Rows", layout.by_rows},
         {"Commas", layout.commas},
         {"cm", layout.unit == LengthUnit::kCentimetre},
         {"rad", layout.radians},
         {"interpolate", trial.interpolate}});
    for (const BatchPass& pass : trial.passes) {
      add("TrackingOptions", "",
          {{"Start", pass.first_frame},
           {"End", pass.last_frame},
           {"Guess", pass.guess},
           {"Iterations", pass.repeats}});
    }
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

fs::path batch_filter_file(const BatchFile& batch, const fs::path& calibration) {
  const fs::path name = path_from_utf8(name_before_dot(calibration) + ".vie");
  return find_in(batch.file.parent_path(), name).value_or(batch.file.parent_path() / name);
}

fs::path batch_result_file(const BatchTrial& trial) {
  return trial.start.parent_path() / path_from_utf8(utf8_from_path(trial.start.stem()) + "_tracked.tra");
}

}  // namespace bonetrack
