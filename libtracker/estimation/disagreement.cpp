#include "libtracker/estimation/disagreement.h"

#include "libtracker/estimation/finest.h"
#include "libtracker/estimation/image_terms.h"
#include "libtracker/estimation/view_evidence.h"

namespace bonetrack {

std::vector<double> disagreements_of(const FitContext& context, const Posture& posture, int piece,
                                     std::span<const Candidate> rivals) {
  const auto& [matcher, skeleton, limits, job] = context;
  std::vector<Hypothesis> hypotheses;
  for (const Candidate& rival : rivals)
    hypotheses.push_back(posture[piece].hypothesis(rival, Role::kMeasured));
  std::vector<int> leaders;
  for (const HypothesisSet& other : posture) {
    if (other.bone == piece || other.candidates.empty()) continue;
    leaders.push_back(static_cast<int>(hypotheses.size()));
    hypotheses.push_back(other.hypothesis(other.candidates.front(), Role::kContext));
  }
  link_hypotheses(*matcher, hypotheses, leaders, skeleton->nested_volumes());
  refine_finest(*matcher, hypotheses, Cost::kAuto);

  std::vector<double> pixels;
  for (const Hypothesis& hypothesis : std::span(hypotheses).first(rivals.size())) {
    const std::vector<ViewEvidence> views = view_evidence(hypothesis, skeleton->centre(piece), *limits);
    const std::vector<ImageTerm> terms = terms_where_measured(*skeleton, piece, hypothesis.pose, views);
    const double excess = misfit_between_cameras(terms).value_or(0) - limits->chance_misfit;
    pixels.push_back(disagreement_mm(terms, std::max(excess, 0.0)) / skeleton->pixel_mm());
  }
  return pixels;
}

}  // namespace bonetrack
