#include "libtracker/workflows/second_track.h"

namespace bonetrack {
namespace {

std::string second_name(const Option& option) {
  return "--second-" + option.name.substr(2);
}

}  // namespace

std::vector<Option> second_options() {
  std::vector<Option> options = options_of<PoseFileSettings>();
  for (Option& option : options) {
    option.help = "As " + option.name + ", for SECOND alone";
    option.name = second_name(option);
    option.fallback.clear();
  }
  return options;
}

PoseFileSettings second_reading(OptionValues values) {
  for (const Option& option : options_of<PoseFileSettings>()) {
    if (const auto own = values.find(second_name(option)); own != values.end())
      values[option.name] = own->second;
  }
  return settings_from<PoseFileSettings>(values);
}

}  // namespace bonetrack
