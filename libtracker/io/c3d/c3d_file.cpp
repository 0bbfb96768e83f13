#include "libtracker/io/c3d/c3d_file.h"

#include <algorithm>
#include <cmath>

#include "libtracker/io/input/text.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

template <class Visit>
void for_each_part(const C3d& c3d, const std::string& group, const std::string& name, const Visit& visit) {
  int part = 1;
  for (const C3dParameter* one = c3d.find(group, name); one != nullptr;
       one = c3d.find(group, name + std::to_string(++part)))
    visit(*one);
}

}  // namespace

const C3dParameter* C3d::find(const std::string& group, const std::string& name) const {
  return groups.contains(group) && groups.at(group).contains(name) ? &groups.at(group).at(name) : nullptr;
}

std::vector<double> C3d::numbers(const std::string& group, const std::string& name) const {
  std::vector<double> all;
  for_each_part(*this, group, name, [&](const C3dParameter& part) {
    all.insert(all.end(), part.numbers.begin(), part.numbers.end());
  });
  return all;
}

std::vector<std::string> C3d::texts(const std::string& group, const std::string& name) const {
  std::vector<std::string> all;
  for_each_part(*this, group, name, [&](const C3dParameter& part) {
    const std::size_t length = part.dimensions.empty() ? 1 : part.dimensions.front();
    for (std::size_t at = 0; at < part.characters.size(); at += length) {
      const std::string padded = part.characters.substr(at, length);
      std::string text(trimmed(padded.c_str()));
      std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
      all.push_back(text.empty() ? text : decode_text(file, text).content);
    }
  });
  return all;
}

int C3d::count(const std::string& group, const std::string& name) const {
  const C3dParameter* parameter = find(group, name);
  if (parameter == nullptr || parameter->numbers.empty()) return 0;
  const double value = parameter->numbers.front();
  if (!(std::abs(value) < 1e9)) return 0;
  return static_cast<int>(std::max(value < 0 && parameter->type == 2 ? value + 65536 : value, 0.0));
}

void C3d::set(const std::string& group, const std::string& name, int type, double number) {
  groups[group][name] = {.type = type, .numbers = {number}};
}

void C3d::set(const std::string& group, const std::string& name, const std::vector<std::string>& list) {
  std::size_t length = 0;
  for (const std::string& text : list) length = std::max(length, text.size());
  C3dParameter parameter{-1, {static_cast<int>(length), static_cast<int>(list.size())}};
  for (const std::string& text : list) parameter.characters += text + std::string(length - text.size(), ' ');
  groups[group][name] = std::move(parameter);
}

bool is_c3d_name(const std::filesystem::path& file) {
  return extension_of(file) == ".c3d";
}

}  // namespace bonetrack
