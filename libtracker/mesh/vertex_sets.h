#pragma once

#include <numeric>
#include <vector>

namespace bonetrack {

/// A mesh's vertices in sets that can be joined. Each starts in a set of its own.
class VertexSets {
 public:
  explicit VertexSets(std::size_t count) : joined_to_(count) {
    std::iota(joined_to_.begin(), joined_to_.end(), 0);
  }

  /// The vertex that stands for the set.
  int set_of(int vertex) {
    while (joined_to_[vertex] != vertex) vertex = joined_to_[vertex] = joined_to_[joined_to_[vertex]];
    return vertex;
  }

  void join(int vertex, int to) {
    const int root = set_of(to);
    joined_to_[set_of(vertex)] = root;
  }

 private:
  std::vector<int> joined_to_;
};

}  // namespace bonetrack
