#include "libtracker/estimation/joint_prior.h"

#include <Eigen/Cholesky>
#include <Eigen/Geometry>

#include "libtracker/base/parallel.h"
#include "libtracker/geometry/eigen.h"

namespace bonetrack {
namespace {

constexpr int kRounds = 6;
/// The springs are sized on so many frames.
constexpr int kSampledFrames = 24;

/// A joint's gap in mm, and its bend in radians.
using Variances = Eigen::Array2d;

struct Spring {
  std::array<int, 2> members{};  ///< In `Linkage::pieces`.
  const Joint* joint = nullptr;  ///< The first one's.
  double weight = 1;
  Variances usual{};
  Variances variances{};
};

/// The listed pieces of one body. How far a held one can be believed is not known.
struct Linkage {
  std::vector<int> pieces{};
  std::vector<double> misfits{};  ///< Of each; see `usual_misfit`.
  std::vector<Spring> springs{};
};

Linkage linkage_of(const Evidence& evidence, const Body& body) {
  const auto& [skeleton, survey, limits] = evidence;
  Linkage linkage{body.pieces};
  std::erase_if(linkage.pieces,
                [&](int piece) { return evidence.skeleton->kind(piece) != PieceKind::kListed; });
  std::vector<int> counts(linkage.pieces.size());
  for (int first = 0; first < std::ssize(linkage.pieces); ++first) {
    const int piece = linkage.pieces[first];
    for (const Joint& joint : skeleton->joints(piece)) {
      const auto second =
          static_cast<int>(std::ranges::find(linkage.pieces, joint.other) - linkage.pieces.begin());
      if (second >= first) continue;
      const Variances usual = Variances(limits->joint_gap_widths * skeleton->joint_width_mm(piece, joint),
                                        radians(limits->joint_degrees))
                                  .square() /
                              3;
      linkage.springs.push_back({{first, second}, &joint, 1, usual, usual});
      ++counts[first];
      ++counts[second];
    }
  }
  for (Spring& spring : linkage.springs)
    spring.weight = std::min(
        2 * limits->independent_joints / (counts[spring.members[0]] + counts[spring.members[1]]), 1.0);
  return linkage;
}

/// Where the images leave a bone open by more than `mm`, their curvature is mostly that of the clutter, and
/// the error is far more than it says. A joint would seem loose for it.
void soften(JointTerm& images, double mm) {
  const TwistMatrix sharpness = mm * mm * images.information;
  const TwistMatrix share = (sharpness + TwistMatrix::Identity()).llt().solve(sharpness);
  images.information = (share * images.information).eval();
  images.pull = (share * images.pull).eval();
}

/// All the bones of one frame with their springs, as one Gaussian around their present poses.
class FrameLinkage {
 public:
  FrameLinkage(const Evidence& evidence, const ViewGeometry& geometry, const Trajectories& trajectories,
               const Linkage& linkage, int frame)
      : linkage_(&linkage), tails_(evidence.limits->joint_tails) {
    const Skeleton& skeleton = *evidence.skeleton;
    for (const int piece : linkage.pieces) {
      const double scale = 1 / linkage.misfits[images_.size()];
      JointTerm& own = images_.emplace_back(JointTerm{trajectories[piece].poses[frame]});
      const double radius = skeleton.shape(piece).radius_mm;
      for (const ImageTerm& term : image_terms(evidence, geometry, piece, trajectories[piece], frame)) {
        own.information += scale * term.information;
        own.pull += scale * term.pull;
      }
      if (geometry.camera_count() > 1) soften(own, evidence.limits->telling_pixels * skeleton.pixel_mm());
      own.information.diagonal().array() += 1 / (radius * radius);
    }
    for (const Spring& spring : linkage.springs) {
      const auto is_seen = [&](int member) {
        return trajectories[linkage.pieces[member]].run_at(frame) != nullptr;
      };
      if (std::ranges::all_of(spring.members, is_seen)) stretches_.push_back(stretch_of(skeleton, spring));
    }
  }

  /// With the springs as stiff as they now are.
  void solve() {
    const auto size = static_cast<Eigen::Index>(6 * images_.size());
    Eigen::MatrixXd information = Eigen::MatrixXd::Zero(size, size);
    Eigen::VectorXd pull(size);
    for (Eigen::Index member = 0; member < std::ssize(images_); ++member) {
      information.block<6, 6>(6 * member, 6 * member) = images_[member].information;
      pull.segment<6>(6 * member) = images_[member].pull;
    }
    for (const Stretch& stretch : stretches_) {
      const Variances stiffness = stretch.spring->weight * stretch.grip / stretch.spring->variances;
      const Twist diagonal =
          (Twist() << Eigen::Vector3d::Constant(stiffness[0]), Eigen::Vector3d::Constant(stiffness[1]))
              .finished();
      for (int a = 0; a < 2; ++a) {
        const TwistMatrix weighted = stretch.rates[a].transpose() * diagonal.asDiagonal();
        pull.segment<6>(stretch.rows[a]) -= weighted * stretch.now;
        for (int b = 0; b < 2; ++b)
          information.block<6, 6>(stretch.rows[a], stretch.rows[b]) += weighted * stretch.rates[b];
      }
    }
    covariance_ = information.llt().solve(Eigen::MatrixXd::Identity(size, size));
    mean_ = covariance_ * pull;
    for (Stretch& stretch : stretches_) {
      Twist squares = (stretch.now + stretch.rates[0] * mean_.segment<6>(stretch.rows[0]) +
                       stretch.rates[1] * mean_.segment<6>(stretch.rows[1]))
                          .cwiseAbs2();
      for (int a = 0; a < 2; ++a) {
        for (int b = 0; b < 2; ++b)
          squares += (stretch.rates[a] * covariance_.block<6, 6>(stretch.rows[a], stretch.rows[b]))
                         .cwiseProduct(stretch.rates[b])
                         .rowwise()
                         .sum();
      }
      stretch.squares = {squares.head<3>().mean(), squares.tail<3>().mean()};
      stretch.grip = ((tails_ + 3) / (tails_ + 3 * stretch.squares / stretch.spring->variances)).min(1.0);
    }
  }

  /// Adds what the last solution expects of each spring's squares, and counts it.
  void add_squares(std::span<Variances> sums, std::span<double> counts) const {
    for (const Stretch& stretch : stretches_) {
      const auto index = stretch.spring - linkage_->springs.data();
      sums[index] += stretch.squares;
      ++counts[index];
    }
  }

  /// The last solution, less the member's own images, on the scale of those.
  [[nodiscard]] JointTerm from_others(Eigen::Index member) const {
    const JointTerm& own = images_[member];
    const TwistMatrix information =
        covariance_.block<6, 6>(6 * member, 6 * member).llt().solve(TwistMatrix::Identity());
    const double scale = linkage_->misfits[member];
    return {own.around, scale * (information * mean_.segment<6>(6 * member) - own.pull),
            scale * (information - own.information)};
  }

 private:
  struct Stretch {
    const Spring* spring = nullptr;
    Twist now;  ///< The gap and the bend.
    std::array<Eigen::Index, 2> rows{};
    std::array<TwistMatrix, 2> rates{};
    Variances squares = Variances::Zero();
    Variances grip = Variances::Ones();
  };

  [[nodiscard]] Stretch stretch_of(const Skeleton& skeleton, const Spring& spring) const {
    const std::array<Pose, 2> poses{images_[spring.members[0]].around,
                                    images_[spring.members[1]].around * spring.joint->other_from_own};
    Stretch stretch{&spring, twist_of(motion_between(poses[1], poses[0], spring.joint->point), 1)};
    for (int side = 0; side < 2; ++side) {
      const int member = spring.members[side];
      const int piece = linkage_->pieces[member];
      const double radius = skeleton.shape(piece).radius_mm;
      const Eigen::Vector3d arm =
          to_eigen(poses[side] * spring.joint->point - images_[member].around * skeleton.centre(piece)) /
          radius;
      TwistMatrix rates = TwistMatrix::Identity();
      rates.bottomRightCorner<3, 3>() /= radius;
      for (int axis = 0; axis < 3; ++axis)
        rates.block<3, 1>(0, 3 + axis) = Eigen::Vector3d::Unit(axis).cross(arm);
      stretch.rows[side] = Eigen::Index{6} * member;
      stretch.rates[side] = (side == 0 ? 1 : -1) * rates;
    }
    return stretch;
  }

  const Linkage* linkage_;
  double tails_;
  std::vector<JointTerm> images_;
  std::vector<Stretch> stretches_;
  Eigen::VectorXd mean_;
  Eigen::MatrixXd covariance_;
};

/// By expectation and maximisation, from the usual joint down or up.
void size_springs(const Evidence& evidence, const ViewGeometry& geometry, const Trajectories& trajectories,
                  Linkage& linkage) {
  const int frames = evidence.survey->frame_count;
  std::vector<FrameLinkage> sample;
  for (int frame = 0; frame < frames; frame += 1 + frames / kSampledFrames)
    sample.emplace_back(evidence, geometry, trajectories, linkage, frame);
  const Variances least = Variances(evidence.limits->least_gap_pixels * evidence.skeleton->pixel_mm(),
                                    radians(evidence.limits->least_bend_degrees))
                              .square();
  for (int round = 0; round < kRounds; ++round) {
    parallel_for(static_cast<int>(sample.size()), [&](int index) { sample[index].solve(); });
    std::vector<Variances> sums(linkage.springs.size(), Variances::Zero());
    std::vector<double> counts(sums.size());
    for (const FrameLinkage& one : sample) one.add_squares(sums, counts);
    for (std::size_t index = 0; index < sums.size(); ++index) {
      Spring& spring = linkage.springs[index];
      const double usual =
          std::max(evidence.limits->usual_joint_share * counts[index], evidence.limits->usual_joint_frames);
      spring.variances = ((sums[index] + usual * spring.usual) / (counts[index] + usual)).max(least);
    }
  }
}

}  // namespace

JointTerms joint_terms(const Evidence& evidence, const ViewGeometry& geometry,
                       const Trajectories& trajectories) {
  JointTerms terms(trajectories.size());
  for (const Body& body : evidence.skeleton->bodies()) {
    Linkage linkage = linkage_of(evidence, body);
    if (linkage.springs.empty()) continue;
    linkage.misfits.resize(linkage.pieces.size());
    parallel_for(static_cast<int>(linkage.pieces.size()), [&](int member) {
      const int piece = linkage.pieces[member];
      linkage.misfits[member] =
          usual_misfit(image_terms(evidence, geometry, piece, trajectories[piece]), *evidence.limits);
    });
    size_springs(evidence, geometry, trajectories, linkage);
    for (const int piece : linkage.pieces) terms[piece].resize(evidence.survey->frame_count);
    parallel_for(evidence.survey->frame_count, [&](int frame) {
      FrameLinkage one(evidence, geometry, trajectories, linkage, frame);
      // The first solution tells which springs let go.
      one.solve();
      one.solve();
      for (int member = 0; member < std::ssize(linkage.pieces); ++member)
        terms[linkage.pieces[member]][frame] = one.from_others(member);
    });
  }
  return terms;
}

}  // namespace bonetrack
