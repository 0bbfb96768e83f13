#pragma once

#include <span>
#include <vector>

namespace bonetrack {

/// A symmetric, positive definite matrix that is 0 further than `reach` from its diagonal. Unlike a general
/// sparse solver it also gives the band of its inverse, which holds the covariances of a trajectory's poses.
class BandMatrix {
 public:
  BandMatrix(int size, int reach)
      : size_(size), reach_(reach), upper_(static_cast<std::size_t>(size) * (reach + 1)) {}

  /// `row` <= `column` <= `row` + the reach.
  [[nodiscard]] double& at(int row, int column) { return upper_[index(row, column)]; }
  [[nodiscard]] double at(int row, int column) const { return upper_[index(row, column)]; }

  /// Replaces it by its LDL' factors, which the next two need.
  void factorise();
  void solve(std::span<double> vector) const;
  /// The entries of the inverse within the band, by Takahashi's recurrence.
  [[nodiscard]] BandMatrix inverse() const;

 private:
  [[nodiscard]] std::size_t index(int row, int column) const {
    return static_cast<std::size_t>(row) * reach_ + column;
  }
  [[nodiscard]] int end_of(int row) const { return std::min(row + reach_ + 1, size_); }

  int size_;
  int reach_;
  std::vector<double> upper_;
};

}  // namespace bonetrack
