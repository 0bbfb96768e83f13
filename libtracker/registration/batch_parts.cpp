#include "libtracker/registration/batch_parts.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace bonetrack {
namespace {

/// With its others, and theirs.
void add(std::set<int>& part, std::span<const Hypothesis> hypotheses, int index) {
  for (std::vector<int> open{index}; !open.empty();) {
    const int next = open.back();
    open.pop_back();
    if (part.insert(next).second) std::ranges::copy(hypotheses[next].others, std::back_inserter(open));
  }
}

std::vector<std::set<int>> parts_of(std::span<const Hypothesis> hypotheses,
                                    std::span<const std::size_t> bytes, std::size_t most_bytes) {
  std::vector<std::set<int>> parts(1);
  std::vector<bool> is_taken(hypotheses.size());
  for (int index = 0; index < std::ssize(hypotheses); ++index) {
    if (is_taken[index] || hypotheses[index].role == Role::kContext) continue;
    std::set<int> grown = parts.back();
    add(grown, hypotheses, index);
    std::size_t total = 0;
    for (const int member : grown) total += bytes[member];
    if (total > most_bytes && !parts.back().empty()) parts.emplace_back();
    add(parts.back(), hypotheses, index);
    for (const int member : parts.back()) is_taken[member] = true;
  }
  return parts;
}

}  // namespace

void in_parts(std::span<Hypothesis> hypotheses, std::span<const std::size_t> bytes, std::size_t most_bytes,
              const std::function<void(std::span<Hypothesis> part, std::span<const int> indices)>& work) {
  if (std::reduce(bytes.begin(), bytes.end()) <= most_bytes) {
    std::vector<int> all(hypotheses.size());
    std::iota(all.begin(), all.end(), 0);
    return work(hypotheses, all);
  }
  const std::vector<Hypothesis> given(hypotheses.begin(), hypotheses.end());
  for (const std::set<int>& members : parts_of(given, bytes, most_bytes)) {
    const std::vector<int> indices(members.begin(), members.end());
    std::vector<Hypothesis> part;
    for (const int index : indices) {
      for (int& other : part.emplace_back(given[index]).others)
        other = static_cast<int>(std::ranges::lower_bound(indices, other) - indices.begin());
    }
    if (!part.empty()) work(part, indices);
    for (std::size_t i = 0; i < part.size(); ++i) {
      part[i].others = given[indices[i]].others;
      hypotheses[indices[i]] = std::move(part[i]);
    }
  }
}

}  // namespace bonetrack
