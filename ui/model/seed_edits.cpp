#include "ui/model/seed_edits.h"

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"

namespace bonetrack::ui {
namespace {

bool is_label(const Segmentation& made, const std::string& name) {
  return std::ranges::count(made.labels, name, &Label::name) > 0;
}

/// Gives a seed to each part of the label that has none.
void pin(Seeds& seeds, const Segmentation& made, const std::string& name) {
  for (auto [anchor, end] = made.anchors.equal_range(name); anchor != end; ++anchor) {
    if (std::ranges::count(seeds, anchor->second, &Seed::point) == 0) seeds.push_back({name, anchor->second});
  }
}

void give_name(Seeds& seeds, const Segmentation& made, const std::string& name, const std::string& new_name) {
  if (!is_label(made, name)) throw InputError("There is no bone called " + excerpt(name) + " any more.");
  pin(seeds, made, name);
  for (Seed& seed : seeds) {
    if (seed.name == name) seed.name = new_name;
  }
}

void check_label_name(const std::string& name) {
  if (name.empty() || std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; }))
    throw InputError("Type the bone's name first, on one line.");
}

}  // namespace

void add_seed(Seeds& seeds, const Segmentation& made, const Seed& seed, const Label* clicked) {
  check_label_name(seed.name);
  if (clicked != nullptr && !is_unnamed(clicked->name) && is_label(made, seed.name))
    pin(seeds, made, clicked->name);
  pin(seeds, made, seed.name);
  std::erase_if(seeds, [&](const Seed& other) { return other.point == seed.point; });
  seeds.push_back(seed);
}

void rename_label(Seeds& seeds, const Segmentation& made, const std::string& name,
                  const std::string& new_name) {
  check_label_name(new_name);
  if (new_name == name) return;
  if (is_label(made, new_name))
    throw InputError("Another bone is called " + excerpt(new_name) + ". To make them one, use Merge.");
  give_name(seeds, made, name, new_name);
}

void merge_labels(Seeds& seeds, const Segmentation& made, const std::string& kept,
                  const std::string& joined) {
  if (kept == joined) throw InputError("That is one bone already.");
  give_name(seeds, made, kept, kept);
  give_name(seeds, made, joined, kept);
}

void drop_label(Seeds& seeds, const Segmentation& made, const std::string& name) {
  give_name(seeds, made, name, "");
}

std::string split_label(Seeds& seeds, const Segmentation& made, const std::string& name, const Vec3& kept,
                        const Vec3& parted) {
  if (kept == parted) throw InputError("Click two places, one in each of the bones that are to be parted.");
  std::string other;
  for (std::size_t number = is_unnamed(name) ? made.labels.size() + 1 : 2;
       other.empty() || is_label(made, other) || std::ranges::count(seeds, other, &Seed::name) > 0; ++number)
    other = (is_unnamed(name) ? "bone" : name) + "_" + std::to_string(number);
  // The seed that named the whole may lie in either part.
  if (std::ranges::count(seeds, name, &Seed::name) == 1)
    std::erase_if(seeds, [&](const Seed& seed) { return seed.name == name; });
  seeds.push_back({name, kept});
  seeds.push_back({other, parted});
  return other;
}

}  // namespace bonetrack::ui
