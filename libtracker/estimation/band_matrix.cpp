#include "libtracker/estimation/band_matrix.h"

#include <algorithm>

namespace bonetrack {

void BandMatrix::factorise() {
  for (int pivot = 0; pivot < size_; ++pivot) {
    const int end = end_of(pivot);
    const double scale = 1 / at(pivot, pivot);
    for (int row = pivot + 1; row < end; ++row) {
      const double factor = scale * at(pivot, row);
      for (int column = row; factor != 0 && column < end; ++column)
        at(row, column) -= factor * at(pivot, column);
      at(pivot, row) = factor;
    }
  }
}

void BandMatrix::solve(std::span<double> vector) const {
  for (int row = 0; row < size_; ++row) {
    for (int column = row + 1; column < end_of(row); ++column)
      vector[column] -= at(row, column) * vector[row];
  }
  for (int row = size_ - 1; row >= 0; --row) {
    vector[row] /= at(row, row);
    for (int column = row + 1; column < end_of(row); ++column)
      vector[row] -= at(row, column) * vector[column];
  }
}

BandMatrix BandMatrix::inverse() const {
  BandMatrix result(size_, reach_);
  for (int row = size_ - 1; row >= 0; --row) {
    const int end = end_of(row);
    for (int column = end - 1; column >= row; --column) {
      double value = column == row ? 1 / at(row, row) : 0;
      for (int k = row + 1; k < end; ++k)
        value -= at(row, k) * result.at(std::min(k, column), std::max(k, column));
      result.at(row, column) = value;
    }
  }
  return result;
}

}  // namespace bonetrack
