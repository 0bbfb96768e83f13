#include "libtracker/estimation/body_search.h"

#include <algorithm>

#include "libtracker/base/statistics.h"
#include "libtracker/estimation/bone_search.h"

namespace bonetrack {
namespace {

constexpr std::size_t kSeedsOfOneSearch = 4;
constexpr std::size_t kMostSeedBones = 4;
constexpr std::size_t kProposingNeighbours = 2;
constexpr std::size_t kAlsoRan = 3;
constexpr double kWorthSliding = 0.02;
constexpr int kMostWaves = 8;

bool is_listed(const FrameFit& fit, int piece) {
  return fit.context().skeleton->kind(piece) == PieceKind::kListed;
}

/// The pieces that are to be placed, the largest first.
std::vector<int> free_pieces(const Skeleton& skeleton, const Body& body) {
  std::vector<int> pieces = skeleton.order();
  std::erase_if(pieces, [&](int piece) {
    return skeleton.kind(piece) == PieceKind::kHeld ||
           std::ranges::find(body.pieces, piece) == body.pieces.end();
  });
  return pieces;
}

/// How much a piece says of where the body is. Unlisted ones are cut less well.
double weight_of(const FrameFit& fit, int piece) {
  return fit.context().skeleton->size_mm(piece) * (is_listed(fit, piece) ? 1 : 0.5);
}

/// What a whole account is worth: its pieces' mean merit, less what it costs the listed ones to have left a
/// motion that is beyond doubt.
double mean_merit(const FrameFit& fit, const std::vector<int>& pieces) {
  const auto& [matcher, skeleton, limits, job] = fit.context();
  double sum = 0;
  double weights = 0;
  std::vector<double> costs;
  for (const int piece : pieces) {
    sum += weight_of(fit, piece) * fit.merit(piece);
    weights += weight_of(fit, piece);
    if (!is_listed(fit, piece) || fit.leader(piece) == nullptr) continue;
    const Expectation& expected = fit.expectation(piece);
    costs.push_back(
        expected.is_doubted ? 0 : motion_cost(*skeleton, piece, fit.leader(piece)->pose, expected, *limits));
  }
  return sum / weights * std::exp(-median(costs, QuantileMethod::kLower) / limits->image_weight);
}

/// Its joints with the neighbours that have a pose, the surest first.
std::vector<Joint> placed_joints(const FrameFit& fit, int piece) {
  std::vector<Joint> joints = fit.context().skeleton->joints(piece);
  std::erase_if(joints, [&](const Joint& joint) { return fit.leader(joint.other) == nullptr; });
  std::ranges::stable_sort(joints, std::greater{}, [&](const Joint& joint) {
    return fit.merit(joint.other) * std::pow(weight_of(fit, joint.other), 0.25);
  });
  return joints;
}

Pose as_scanned(const FrameFit& fit, const Joint& joint) {
  return fit.leader(joint.other)->pose * joint.other_from_own;
}

/// Coarse levels reach further, but can lead a good guess astray.
void propose(const FrameFit& fit, const Pose& pose, std::vector<Candidate>& candidates) {
  candidates.push_back({pose});
  candidates.push_back({.pose = pose, .first_level = fit.context().matcher->models().choice_level()});
}

/// Offers pieces the poses that their neighbours give them, and goes on from each that takes one.
void spread(FrameFit& fit, const std::vector<int>& wanted, std::vector<int> sources) {
  for (int wave = 0; wave < kMostWaves && !sources.empty() && !fit.context().job->stopped(); ++wave) {
    Proposals proposals;
    for (const int piece : wanted) {
      std::vector<Joint> joints = placed_joints(fit, piece);
      std::erase_if(joints, [&](const Joint& joint) {
        return std::ranges::find(sources, joint.other) == sources.end();
      });
      joints.resize(std::min(joints.size(), kProposingNeighbours));
      for (const Joint& joint : joints) propose(fit, as_scanned(fit, joint), proposals[piece]);
    }
    sources = fit.offer(proposals);
  }
}

/// The piece bent each way at its surest joint.
std::vector<Candidate> bent_poses(const FrameFit& fit, int piece) {
  const std::vector<Joint> joints = placed_joints(fit, piece);
  if (joints.empty()) return {};
  const Pose rest = as_scanned(fit, joints.front());
  std::vector<Candidate> candidates;
  propose(fit, rest, candidates);
  for (const Vec3& axis : fit.context().skeleton->shape(piece).axes.rows) {
    for (const double sign : {-1.0, 1.0}) {
      const double angle = sign * radians(fit.context().limits->joint_degrees);
      candidates.push_back({moved(rest, joints.front().point, {{}, angle * (rest.rotation * axis)})});
    }
  }
  return candidates;
}

/// Against the body's best bone. More is asked of one that few neighbours bear out, or none.
bool is_convincing(const FrameFit& fit, const Body& body, int piece) {
  const auto& [matcher, skeleton, limits, job] = fit.context();
  if (fit.leader(piece) == nullptr) return false;
  double best = 0;
  for (const int other : body.pieces) best = std::max(best, is_listed(fit, other) ? fit.merit(other) : 0);
  const bool is_held_in_place =
      skeleton->joints(piece).size() > 2 &&
      place_cost(*skeleton, fit.posture(), piece, *fit.leader(piece), *limits) < limits->joint_cost / 2;
  const double share = is_held_in_place || !is_listed(fit, piece) ? limits->convincing_of_best
                                                                  : limits->convincing_of_best_if_loose;
  return fit.merit(piece) >= std::max(share * best, limits->fair_correlation);
}

/// Those finalists of a wide search that stand out from its also-rans, which show what clutter alone yields.
std::vector<Candidate> above_chance(std::vector<Candidate> finalists, const FitLimits& limits) {
  if (finalists.size() <= kAlsoRan) return finalists;
  const double least = image_score(finalists[kAlsoRan].merit(), limits) + limits.close_margin;
  std::erase_if(finalists, [&](const Candidate& one) { return image_score(one.merit(), limits) < least; });
  return finalists;
}

/// Whether most of the body is in the same place in both.
bool agree(const FrameFit& a, const FrameFit& b, const std::vector<int>& pieces) {
  double balance = 0;
  for (const int piece : pieces) {
    if (a.leader(piece) == nullptr || b.leader(piece) == nullptr) continue;
    const bool differs = are_rivals(*a.context().skeleton, piece, a.leader(piece)->pose,
                                    b.leader(piece)->pose, *a.context().limits);
    // Pieces that fit in neither differ by chance.
    balance +=
        (differs ? -0.5 : 1) * weight_of(a, piece) * std::pow(std::min(a.merit(piece), b.merit(piece)), 3);
  }
  return balance > 0;
}

/// Every piece refined from where it lay in the CT beside the seed.
FrameFit grown_from(FrameFit fit, const std::vector<int>& pieces, int seed, const Candidate& found) {
  const Skeleton& skeleton = *fit.context().skeleton;
  const Pose world_from_ct = found.pose * inverse(ct_from_bone(skeleton.bone(seed)));
  fit.add_shared_parallax(found.parallax);
  Proposals proposals;
  for (const int piece : pieces)
    propose(fit, world_from_ct * ct_from_bone(skeleton.bone(piece)), proposals[piece]);
  fit.offer(proposals);
  return fit;
}

/// Its joints with listed bones of about its size.
std::vector<Joint> twins_of(const FrameFit& fit, int piece) {
  const Skeleton& skeleton = *fit.context().skeleton;
  std::vector<Joint> joints = skeleton.joints(piece);
  std::erase_if(joints, [&](const Joint& joint) {
    return !is_listed(fit, piece) || !is_listed(fit, joint.other) || !skeleton.are_twins(piece, joint.other);
  });
  return joints;
}

class BodySearch {
 public:
  BodySearch(const FrameFit& fit, const Body& body)
      : pieces_(free_pieces(*fit.context().skeleton, body)), bare_(fit) {
    for (const int piece : pieces_) bare_.remove(piece);
    if (mean_merit(fit, pieces_) > 0) accounts_.push_back(fit);
  }

  void add_seeds(int seed, std::vector<Candidate> found) {
    const std::size_t most = bare_.is_faint() ? 2 * kSeedsOfOneSearch : kSeedsOfOneSearch;
    found.resize(std::min(found.size(), most));
    for (const Candidate& candidate : found) {
      if (bare_.context().job->stopped()) return;
      FrameFit grown = grown_from(bare_, pieces_, seed, candidate);
      best_grown_ = std::max(best_grown_, mean_merit(grown, pieces_));
      if (mean_merit(grown, pieces_) < bare_.context().limits->rival_body_share * best_grown_) continue;
      if (std::ranges::none_of(accounts_, [&](const FrameFit& other) {
            return mean_merit(other, pieces_) > mean_merit(grown, pieces_) && agree(other, grown, pieces_);
          }))
        spread(grown, pieces_, pieces_);
      accounts_.push_back(std::move(grown));
      std::ranges::stable_sort(accounts_, std::greater{},
                               [&](const FrameFit& one) { return mean_merit(one, pieces_); });
    }
  }

  /// A row of like bones, such as a spine, also fits one place further along. Tries that, for as long as it
  /// fits better. `row` is all of them as one.
  void slide(int row) {
    const Skeleton& skeleton = *bare_.context().skeleton;
    while (best_merit() > (1 + kWorthSliding) * slid_merit_) {
      slid_merit_ = best_merit();
      const FrameFit best = accounts_.front();
      const auto has_twin = [&](int piece) {
        return best.leader(piece) != nullptr && !twins_of(best, piece).empty();
      };
      const int middle =
          std::ranges::max(pieces_, {}, [&](int piece) { return has_twin(piece) ? best.merit(piece) : -1; });
      if (!has_twin(middle)) return;
      const Joint joint = twins_of(best, middle).front();
      const Vec3 step =
          inverse(joint.other_from_own) * skeleton.centre(joint.other) - skeleton.centre(middle);
      for (const double steps : {-1.0, 1.0, -2.0, 2.0}) {
        if (std::abs(steps) > 1 && best.merit(middle) >= bare_.context().limits->convincing_merit) break;
        const Pose pose = best.leader(middle)->pose * Pose{.translation = steps * step} *
                          inverse(ct_from_bone(skeleton.bone(middle)));
        // A row that is curved also lies at another angle there.
        std::vector<Candidate> found =
            bare_.search(row, {.region = Region{pose * skeleton.centre(row), norm(step) / 3, pose.rotation},
                               .first_level = bare_.context().matcher->models().choice_level()});
        found.resize(std::min<std::size_t>(found.size(), 1));
        found.push_back({.pose = pose, .parallax = best.shared_parallax() - bare_.shared_parallax()});
        add_seeds(row, found);
      }
    }
  }

  /// Such a row also fits fairly well end for end, or rolled over. If that may be what was found, tries the
  /// other ways up.
  void flip(int row) {
    const auto& [matcher, skeleton, limits, job] = bare_.context();
    const std::optional<int> piece = surest();
    if (!piece || margin() >= limits->clear_margin) return;
    const Pose pose = accounts_.front().leader(*piece)->pose * inverse(ct_from_bone(skeleton->bone(*piece)));
    const Shape& shape = skeleton->shape(row);
    for (const Vec3& axis : shape.axes.rows) {
      const Mat3 rotation = pose.rotation * rotation_from_vector(std::numbers::pi * axis);
      std::vector<Candidate> found =
          bare_.search(row, {.region = Region{pose * skeleton->centre(row), shape.length_mm, rotation},
                             .first_level = std::max(matcher->models().coarsest_level(row) - 1,
                                                     matcher->models().choice_level())});
      found.resize(std::min<std::size_t>(found.size(), 2));
      add_seeds(row, found);
    }
    slide(row);
  }

  /// A seed's parallax is rough, and with one poor view its pieces stay with it. So the best account is also
  /// tried without.
  void drop_parallax() {
    const std::optional<int> piece = surest();
    if (piece && std::abs(accounts_.front().shared_parallax() - bare_.shared_parallax()) >
                     bare_.context().skeleton->pixel_mm())
      add_seeds(*piece, {{accounts_.front().leader(*piece)->pose}});
  }

  [[nodiscard]] double best_merit() const {
    return accounts_.empty() ? 0 : mean_merit(accounts_.front(), pieces_);
  }

  [[nodiscard]] double margin() const {
    const FitLimits& limits = *bare_.context().limits;
    double rival = limits.rival_body_share * best_merit();
    for (const FrameFit& other : accounts_) {
      if (!agree(other, accounts_.front(), pieces_)) rival = std::max(rival, mean_merit(other, pieces_));
    }
    return image_score(best_merit(), limits) - image_score(rival, limits);
  }

  /// Whether no further search is worth its time.
  [[nodiscard]] bool is_clear() const {
    const FitLimits& limits = *bare_.context().limits;
    return margin() >= limits.clear_margin && best_merit() >= limits.convincing_merit;
  }

  /// The frame without the body.
  [[nodiscard]] const FrameFit& bare() const { return bare_; }
  [[nodiscard]] const std::vector<int>& pieces() const { return pieces_; }
  [[nodiscard]] const std::vector<FrameFit>& accounts() const { return accounts_; }

 private:
  /// The piece that says most for the best account.
  [[nodiscard]] std::optional<int> surest() const {
    if (accounts_.empty()) return std::nullopt;
    const FrameFit& best = accounts_.front();
    const int piece =
        std::ranges::max(pieces_, {}, [&](int one) { return weight_of(best, one) * best.merit(one); });
    return best.leader(piece) != nullptr ? std::optional(piece) : std::nullopt;
  }

  std::vector<int> pieces_;
  FrameFit bare_;
  double best_grown_ = 0;           ///< Before its joints were freed.
  double slid_merit_ = 0;           ///< Of the last account that was tried further along.
  std::vector<FrameFit> accounts_;  ///< The best first.
};

}  // namespace

double search_body(FrameFit& fit, const Body& body) {
  const Models& models = fit.context().matcher->models();
  BodySearch search(fit, body);
  const auto add = [&](int seed, const SearchScope& scope) {
    search.add_seeds(seed, search.bare().search(seed, scope));
    if (!body.wholes.empty()) search.slide(body.wholes.front());
  };
  const auto add_wholes = [&](int finer) {
    for (const int whole : body.wholes) {
      const auto level = [&](int down) {
        return std::max(models.coarsest_level(whole) - down, models.choice_level());
      };
      if (!search.is_clear()) add(whole, {.first_level = level(finer), .last_level = level(finer + 1)});
    }
  };
  add_wholes(0);
  for (std::size_t i = 0; i < std::min(search.pieces().size(), kMostSeedBones) && !search.is_clear(); ++i) {
    add(search.pieces()[i], {});
    // At their coarsest, the slopes of tissue may have drowned the wholes.
    if (i == 0) add_wholes(1);
  }
  if (!body.wholes.empty()) search.flip(body.wholes.front());
  search.drop_parallax();
  if (search.accounts().empty()) return 0;
  fit = search.accounts().front();
  std::vector<int> fitting = search.pieces();
  std::erase_if(fitting, [&](int piece) { return fit.merit(piece) < search.best_merit(); });
  fit.share_parallax(fitting);
  return search.margin();
}

void search_body_briefly(FrameFit& fit, const Body& body) {
  BodySearch search(fit, body);
  std::vector<int> seeds = body.wholes;
  seeds.push_back(search.pieces().front());
  for (const int seed : seeds) {
    std::vector<Candidate> found = search.bare().search(seed, {});
    found.resize(std::min<std::size_t>(found.size(), 2));
    search.add_seeds(seed, found);
  }
  if (!search.accounts().empty()) fit = search.accounts().front();
}

std::map<int, double> articulate(FrameFit& fit, const Body& body, const std::vector<int>& wanted) {
  const auto& [matcher, skeleton, limits, job] = fit.context();
  spread(fit, wanted, body.pieces);
  const auto offer_bent = [&] {
    Proposals proposals;
    for (const int piece : wanted) {
      if (is_listed(fit, piece)) proposals[piece] = bent_poses(fit, piece);
    }
    spread(fit, wanted, fit.offer(proposals));
    return proposals;
  };
  offer_bent();

  Proposals rivals;
  for (const int piece : wanted) {
    const std::vector<Joint> joints = placed_joints(fit, piece);
    if (joints.empty() || is_convincing(fit, body, piece) || job->stopped()) continue;
    const Pose rest = as_scanned(fit, joints.front());
    if (search_nearby(fit, piece, rest)) spread(fit, wanted, {piece});
    if (is_convincing(fit, body, piece) || !is_listed(fit, piece)) continue;
    const Vec3& joint = joints.front().point;
    const double reach = norm(skeleton->centre(piece) - joint) + skeleton->size_mm(joints.front().other);
    rivals[piece] = above_chance(fit.search(piece, {Region{rest * joint, reach}}), *limits);
    spread(fit, wanted, fit.offer({{piece, rivals[piece]}}));
  }

  for (const int piece : wanted) {
    if (is_listed(fit, piece)) std::ranges::copy(bent_poses(fit, piece), std::back_inserter(rivals[piece]));
  }
  return fit.decide(rivals);
}

}  // namespace bonetrack
