#include "libtracker/estimation/adjustment.h"

#include <algorithm>

#include "libtracker/base/parallel.h"
#include "libtracker/estimation/smoother.h"

namespace bonetrack {
namespace {

constexpr int kMostSweeps = 4;
constexpr int kMostHalvings = 4;
constexpr double kConvergedPixels = 0.02;
/// A pose that nothing else holds stays within about this many of its radii from where it is.
constexpr double kRidgeRadii = 0.3;

void add_block(BandMatrix& matrix, int first_frame, int second_frame, const TwistMatrix& block) {
  for (int row = 0; row < 6; ++row) {
    for (int column = first_frame == second_frame ? row : 0; column < 6; ++column)
      matrix.at(6 * first_frame + row, 6 * second_frame + column) += block(row, column);
  }
}

Eigen::Map<Twist> twist_at(std::vector<double>& all, int frame) {
  return Eigen::Map<Twist>(&all[std::size_t{6} * frame]);
}

/// The listed pieces, in groups that can step at once. One waits for those before it in the skeleton's order
/// that a prior ties it to; with contact, for all before it.
std::vector<std::vector<int>> turns_of(const Skeleton& skeleton, std::span<const MotionPrior> priors,
                                       bool with_contact) {
  std::vector<std::vector<int>> turns;
  std::vector<int> turn_after(skeleton.count());
  for (const int piece : skeleton.order()) {
    if (skeleton.kind(piece) != PieceKind::kListed) continue;
    int turn = with_contact ? static_cast<int>(turns.size()) : 0;
    for (const MotionPrior& prior : priors) {
      if (prior.neighbour && (prior.piece == piece || prior.neighbour == piece))
        turn = std::max({turn, turn_after[prior.piece], turn_after[*prior.neighbour]});
    }
    if (turn == std::ssize(turns)) turns.emplace_back();
    turns[turn].push_back(piece);
    turn_after[piece] = turn + 1;
  }
  return turns;
}

}  // namespace

Adjustment::Adjustment(const Evidence& evidence, const ViewGeometry& geometry, Trajectories& trajectories)
    : evidence_(evidence), geometry_(&geometry), trajectories_(&trajectories), joints_(trajectories.size()) {
  for (int piece = 0; piece < evidence.skeleton->count(); ++piece)
    held_.emplace_back(evidence.survey->frame_count, evidence.skeleton->kind(piece) == PieceKind::kHeld);
}

void Adjustment::hold(int piece, int frame, const Pose& pose) {
  (*trajectories_)[piece].poses[frame] = pose;
  held_[piece][frame] = true;
}

void Adjustment::add_motion_priors() {
  const Skeleton& skeleton = *evidence_.skeleton;
  std::vector<std::vector<TwistMatrix>> all(skeleton.count());
  parallel_for(skeleton.count(), [&](int piece) {
    if (skeleton.kind(piece) == PieceKind::kListed) all[piece] = covariances(piece);
  });
  priors_ = motion_priors(skeleton, *trajectories_, all);
}

void Adjustment::add_images(Equations& equations, int piece) const {
  for (const std::vector<ImageTerm>& terms :
       image_terms(evidence_, *geometry_, piece, (*trajectories_)[piece])) {
    for (const ImageTerm& term : terms) {
      equations.cost += term.cost;
      const auto& [first, count, weights, rates] = term.stencil;
      for (int a = 0; a < count && !equations.pull.empty(); ++a) {
        if (weights[a] == 0) continue;
        twist_at(equations.pull, first + a) += weights[a] * term.pull;
        for (int b = a; b < count; ++b)
          add_block(equations.information, first + a, first + b, weights[a] * weights[b] * term.information);
      }
    }
  }
}

void Adjustment::add_joints(Equations& equations, int piece) const {
  const Trajectory& trajectory = (*trajectories_)[piece];
  for (int frame = 0; frame < std::ssize(joints_[piece]); ++frame) {
    const auto& [around, pull, information] = joints_[piece][frame];
    const Twist offset = twist_of(motion_between(around, trajectory.poses[frame], trajectory.centre),
                                  evidence_.skeleton->shape(piece).radius_mm);
    equations.cost += offset.dot(0.5 * information * offset - pull);
    if (equations.pull.empty()) continue;
    twist_at(equations.pull, frame) += pull - information * offset;
    add_block(equations.information, frame, frame, information);
  }
}

void Adjustment::add_prior(Equations& equations, const MotionPrior& prior) const {
  const MotionSeries series = series_of(*evidence_.skeleton, *trajectories_, prior);
  const std::vector<TwistMatrix>& rates = series.rates;
  for (int i = 0; i < std::ssize(prior.stiffness); ++i) {
    const Twist difference = series.third_difference(i);
    equations.cost += difference.dot(prior.stiffness[i].cwiseProduct(difference)) / 2;
    for (int a = 0; a < std::ssize(kThirdDifference) && !equations.pull.empty(); ++a) {
      const TwistMatrix weighted =
          kThirdDifference[a] * rates[i + a].transpose() * prior.stiffness[i].asDiagonal();
      twist_at(equations.pull, prior.run.first + i + a) -= weighted * difference;
      for (int b = a; b < std::ssize(kThirdDifference); ++b)
        add_block(equations.information, prior.run.first + i + a, prior.run.first + i + b,
                  kThirdDifference[b] * weighted * rates[i + b]);
    }
  }
}

Adjustment::Equations Adjustment::equations_of(int piece, bool with_derivatives) const {
  const int size = with_derivatives ? 6 * evidence_.survey->frame_count : 0;
  Equations equations{BandMatrix(size, 6 * std::ssize(kThirdDifference) - 1), std::vector<double>(size)};
  add_images(equations, piece);
  add_joints(equations, piece);
  for (const MotionPrior& prior : priors_) {
    if (prior.piece == piece) add_prior(equations, prior);
  }
  for (int frame = 0; contact_ && frame < evidence_.survey->frame_count; ++frame) {
    if ((*trajectories_)[piece].run_at(frame) == nullptr) continue;
    const ContactTerm term = contact_->term(*trajectories_, piece, frame);
    equations.cost += term.cost;
    if (!with_derivatives) continue;
    twist_at(equations.pull, frame) += term.pull;
    add_block(equations.information, frame, frame, term.information);
  }
  const double ridge = std::pow(kRidgeRadii * evidence_.skeleton->shape(piece).radius_mm, -2);
  for (int row = 0; row < size; ++row)
    equations.information.at(row, row) += held_[piece][row / 6] ? 1e30 : ridge;
  return equations;
}

double Adjustment::cost(int piece) const {
  return equations_of(piece, false).cost;
}

double Adjustment::step(int piece) {
  Equations equations = equations_of(piece, true);
  equations.information.factorise();
  equations.information.solve(equations.pull);
  Trajectory& trajectory = (*trajectories_)[piece];
  const std::vector<Pose> before = trajectory.poses;
  double share = 1;
  for (int halving = 0; halving < kMostHalvings; ++halving, share /= 2) {
    double longest = 0;
    for (int frame = 0; frame < std::ssize(before); ++frame) {
      if (held_[piece][frame] || trajectory.run_at(frame) == nullptr) continue;
      const Twist twist = share * twist_at(equations.pull, frame);
      trajectory.poses[frame] = moved(before[frame], trajectory.centre,
                                      motion_of(twist, evidence_.skeleton->shape(piece).radius_mm));
      longest = std::max(longest, twist.norm());
    }
    if (cost(piece) <= equations.cost) return longest;
  }
  trajectory.poses = before;
  return 0;
}

void Adjustment::solve() {
  const Skeleton& skeleton = *evidence_.skeleton;
  const double converged_mm = kConvergedPixels * skeleton.pixel_mm();
  if (priors_.empty() && !contact_) {
    parallel_for(static_cast<int>(skeleton.order().size()), [&](int index) {
      const int piece = skeleton.order()[index];
      if (skeleton.kind(piece) != PieceKind::kListed) return;
      for (int sweep = 0; sweep < kMostSweeps && step(piece) > 10 * converged_mm;) ++sweep;
    });
    return;
  }
  const std::vector<std::vector<int>> turns = turns_of(skeleton, priors_, static_cast<bool>(contact_));
  std::vector<double> lengths(skeleton.count());
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    for (const std::vector<int>& pieces : turns)
      parallel_for(static_cast<int>(pieces.size()), [&](int i) { lengths[pieces[i]] = step(pieces[i]); });
    if (std::ranges::max(lengths) < converged_mm) return;
  }
}

std::vector<TwistMatrix> Adjustment::covariances(int piece) const {
  BandMatrix information = equations_of(piece, true).information;
  information.factorise();
  const BandMatrix inverse = information.inverse();
  std::vector<TwistMatrix> blocks(evidence_.survey->frame_count);
  for (int frame = 0; frame < std::ssize(blocks); ++frame) {
    for (int row = 0; row < 6; ++row) {
      for (int column = row; column < 6; ++column)
        blocks[frame](row, column) = blocks[frame](column, row) =
            inverse.at(6 * frame + row, 6 * frame + column);
    }
  }
  return blocks;
}

}  // namespace bonetrack
