#include "app/cli/frame/command.h"

namespace bonetrack::cli {

void Arguments::add(const Option& option, std::vector<std::string> given) {
  if (option.kind == Kind::kFlag && !given.empty()) given = {"true"};
  for (const std::string& value : given) check_value(option, value);
  Entry& added = entries_[option.key()];
  added.given = !given.empty();
  added.values = std::move(given);
  if (!added.given && !option.fallback.empty()) added.values.push_back(option.fallback);
}

const Arguments::Entry& Arguments::entry(const std::string& name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) throw std::logic_error("the command declares no option " + name);
  return found->second;
}

bool Arguments::has(const std::string& name) const {
  return entry(name).given;
}

std::string Arguments::text(const std::string& name) const {
  const std::vector<std::string>& values = entry(name).values;
  if (values.empty()) throw std::logic_error("the option " + name + " has no value");
  return values.back();
}

std::filesystem::path Arguments::path(const std::string& name) const {
  return text(name);
}

int Arguments::integer(const std::string& name) const {
  return std::stoi(text(name));
}

double Arguments::number(const std::string& name) const {
  return std::stod(text(name));
}

std::vector<std::string> Arguments::texts(const std::string& name) const {
  return entry(name).values;
}

std::vector<std::filesystem::path> Arguments::paths(const std::string& name) const {
  const std::vector<std::string>& values = entry(name).values;
  return {values.begin(), values.end()};
}

OptionValues Arguments::given() const {
  OptionValues values;
  for (const auto& [key, one] : entries_) {
    if (one.given) values[key] = one.values;
  }
  return values;
}

std::string saved_part_text(const std::filesystem::path& wanted, const std::filesystem::path& written) {
  if (written == wanted) return "the finished frames are saved";
  return "the finished frames are saved in " + written.string() + ", and " + wanted.string() +
         " is as it was";
}

}  // namespace bonetrack::cli
