#include "libtracker/estimation/rig_equations.h"

#include <Eigen/Cholesky>

#include "libtracker/base/parallel.h"
#include "libtracker/base/statistics.h"

namespace bonetrack {
namespace {

constexpr int kMostFrames = 120;
constexpr double kLeastShare = 0.5;
/// A slower bone's velocity is mostly noise.
constexpr double kStillPixels = 0.2;
/// Of a bone's bias, the share that changes from frame to frame at the least.
constexpr double kLeastScatter = 0.3;
/// A frame with this many times the bone's usual disagreement has half the weight.
constexpr double kOutlier = 3;
/// For each camera: its own parameters, and then the bone's bias.
constexpr int kUnknowns = kCameraParameters + 6;

Witness witness_of(const Evidence& evidence, const ViewGeometry& geometry, int piece,
                   const Trajectory& trajectory) {
  Witness witness;
  std::vector<std::vector<ImageTerm>> all = image_terms(evidence, geometry, piece, trajectory);
  // A bone that may be a look-alike says nothing of the rig.
  for (const Run& run : trajectory.runs) {
    if (run.margin < evidence.limits->close_margin)
      std::fill_n(&all[run.first], run.count, std::vector<ImageTerm>());
  }
  std::erase_if(all, [](const std::vector<ImageTerm>& terms) {
    return std::ranges::count_if(
               terms, [](const ImageTerm& term) { return term.evidence->share > kLeastShare; }) < 2;
  });
  std::vector<double> scales;
  double path_mm = 0;
  for (const std::vector<ImageTerm>& terms : all)
    path_mm += terms.front().camera_rates.col(kCameraParameters - 1).norm();
  for (std::size_t index = 0; index < all.size(); index += 1 + all.size() / kMostFrames) {
    for (ImageTerm& term : witness.frames.emplace_back(std::move(all[index]))) {
      term = without_depth(term);
      scales.push_back(sideways_information(term.information));
      witness.is_video = witness.is_video || term.stencil.count > 1;
      if (auto velocity = term.camera_rates.col(kCameraParameters - 1);
          velocity.norm() < kStillPixels * evidence.skeleton->pixel_mm())
        velocity.setZero();
    }
  }
  const double scale = median(scales) + 1e-12;
  for (std::vector<ImageTerm>& terms : witness.frames) {
    for (ImageTerm& term : terms) {
      term.information /= scale;
      term.pull /= scale;
    }
  }
  witness.speed_mm = path_mm / static_cast<double>(std::max<std::size_t>(all.size(), 1));
  witness.independent_frames = std::min(2 + 6 * path_mm / evidence.skeleton->size_mm(piece),
                                        static_cast<double>(witness.frames.size()));
  return witness;
}

/// The mean square by which the views still miss each other.
double misfit_after(std::vector<ImageTerm> terms, const Eigen::VectorXd& step) {
  for (ImageTerm& term : terms)
    term.pull -= term.information * term.camera_rates *
                 step.segment<kCameraParameters>(Eigen::Index{kCameraParameters} * term.evidence->camera);
  return misfit(terms);
}

/// Adds one frame with its pose eliminated. The unknowns are by camera.
void add_frame(RigEquations& equations, std::span<const ImageTerm> terms, double weight, double noise) {
  using Rates = Eigen::Matrix<double, 6, kUnknowns>;
  TwistMatrix information = TwistMatrix::Zero();
  Twist pull = Twist::Zero();
  std::vector<Rates> rates;
  for (const ImageTerm& term : terms) {
    information += term.information;
    pull += term.pull;
    rates.emplace_back() << term.camera_rates, TwistMatrix::Identity();
  }
  const TwistMatrix covariance = covariance_of(information);
  for (std::size_t a = 0; a < terms.size(); ++a) {
    const int row = kUnknowns * terms[a].evidence->camera;
    const TwistMatrix gain = terms[a].information * covariance;
    equations.pull.segment<kUnknowns>(row) += weight * rates[a].transpose() * (terms[a].pull - gain * pull);
    for (std::size_t b = 0; b < terms.size(); ++b) {
      const TwistMatrix between =
          (a == b ? terms[a].information : TwistMatrix::Zero().eval()) - gain * terms[b].information;
      // A central difference has half the variance of a pose.
      if (a == b && !terms[a].camera_rates.col(kCameraParameters - 1).isZero())
        equations.velocity_noise[terms[a].evidence->camera] +=
            weight * noise / 2 * (between * covariance).trace();
      equations.information.block<kUnknowns, kUnknowns>(
          row, Eigen::Index{kUnknowns} * terms[b].evidence->camera) +=
          rates[a].transpose().lazyProduct((weight * between * rates[b]).eval());
    }
  }
}

RigEquations equations_of(const Witness& witness, const Eigen::VectorXd& step, double bias_mm) {
  const int cameras = static_cast<int>(step.size()) / kCameraParameters;
  const auto frames = static_cast<double>(witness.frames.size());
  std::vector<double> misfits;
  for (const std::vector<ImageTerm>& terms : witness.frames) misfits.push_back(misfit_after(terms, step));
  const double median_misfit = median(misfits);
  const double usual = median_misfit + std::pow(kLeastScatter * bias_mm, 2);

  const int size = kUnknowns * cameras;
  RigEquations all{Eigen::MatrixXd::Zero(size, size), Eigen::VectorXd::Zero(size),
                   Eigen::VectorXd::Zero(cameras)};
  for (std::size_t index = 0; index < misfits.size(); ++index) {
    add_frame(all, witness.frames[index],
              witness.independent_frames / frames / (usual + misfits[index] / kOutlier), median_misfit);
    // The bias is large in the directions that the bone's images hardly tell.
    for (const ImageTerm& term : witness.frames[index]) {
      const int first = kUnknowns * term.evidence->camera + kCameraParameters;
      all.information.block<6, 6>(first, first) += term.information / (frames * (usual + bias_mm * bias_mm));
    }
  }
  std::vector<int> kept;
  std::vector<int> biases;
  for (int index = 0; index < size; ++index)
    (index % kUnknowns < kCameraParameters ? kept : biases).push_back(index);
  Eigen::MatrixXd firm = all.information(biases, biases);
  firm.diagonal().array() += 1e-7 * firm.trace();
  const Eigen::MatrixXd gain = firm.llt().solve(all.information(biases, kept)).transpose();
  return {all.information(kept, kept) - gain * all.information(biases, kept),
          all.pull(kept) - gain * all.pull(biases), all.velocity_noise};
}

/// As other tissue slides over a bone, its bias changes, and may by chance keep step with its velocity. So
/// each bone has a time offset of its own in each camera, which moves it by about its bias; this eliminates
/// those.
void allow_own_offsets(RigEquations& equations, double speed_mm, double bias_mm) {
  for (Eigen::Index time = 2 * kCameraParameters - 1; time < equations.pull.size();
       time += kCameraParameters) {
    const Eigen::VectorXd coupling = equations.information.col(time);
    const double firmness = coupling[time] + std::pow(speed_mm / bias_mm, 2) + 1e-300;
    equations.pull -= coupling * (equations.pull[time] / firmness);
    equations.information -= coupling * coupling.transpose() / firmness;
    equations.velocity_noise[time / kCameraParameters] *= 1 - coupling[time] / firmness;
  }
}

}  // namespace

std::vector<Witness> witnesses_of(const Evidence& evidence, const ViewGeometry& geometry,
                                  const Trajectories& trajectories) {
  std::vector<Witness> witnesses(trajectories.size());
  parallel_for(static_cast<int>(witnesses.size()), [&](int piece) {
    if (evidence.skeleton->kind(piece) == PieceKind::kListed)
      witnesses[piece] = witness_of(evidence, geometry, piece, trajectories[piece]);
  });
  std::erase_if(witnesses, [](const Witness& witness) { return witness.frames.empty(); });
  return witnesses;
}

RigEquations rig_equations(std::span<const Witness> witnesses, const Eigen::VectorXd& step, double bias_mm) {
  RigEquations sum{Eigen::MatrixXd::Zero(step.size(), step.size()), Eigen::VectorXd::Zero(step.size()),
                   Eigen::VectorXd::Zero(step.size() / kCameraParameters)};
  std::vector<RigEquations> each(witnesses.size());
  parallel_for(static_cast<int>(each.size()), [&](int i) {
    each[i] = equations_of(witnesses[i], step, bias_mm);
    allow_own_offsets(each[i], witnesses[i].speed_mm, bias_mm);
  });
  for (const RigEquations& own : each) {
    sum.information += own.information;
    sum.pull += own.pull;
    sum.velocity_noise += own.velocity_noise;
  }
  return sum;
}

RigEquations without_velocity_noise(RigEquations sum) {
  for (Eigen::Index camera = 0; camera < sum.velocity_noise.size(); ++camera) {
    const Eigen::Index time = kCameraParameters * (camera + 1) - 1;
    const double share =
        std::max(1 - sum.velocity_noise[camera] / (sum.information(time, time) + 1e-300), 0.0);
    sum.information.row(time) *= share;
    sum.information.col(time) *= share;
    sum.pull[time] *= share;
  }
  return sum;
}

}  // namespace bonetrack
