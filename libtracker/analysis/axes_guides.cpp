#include "libtracker/analysis/axes_guides.h"

#include <algorithm>

namespace bonetrack {
namespace {

constexpr const char* kGroodSuntay =
    "Grood and Suntay 1983, J Biomech Eng 105:136, on which the ISB's recommendations build";
constexpr const char* kPartOne = "ISB: Wu et al. 2002, J Biomech 35:543";
constexpr const char* kPartTwo = "ISB: Wu et al. 2005, J Biomech 38:981";

std::string or_shaft(const std::string& landmark) {
  return landmark + "; where the scan stops short, the middle of the shaft's cut end";
}

}  // namespace

AxesRecipe AxesGuide::recipe_for(BodySide side) const {
  AxesRecipe result = recipe;
  for (std::string& axis : result.axes) {
    // On the left, lateral is to the left.
    if (side == BodySide::kLeft && has_side && !needs_reference() &&
        axis[0] - 'x' == body_axes(lettering())[0])
      axis.insert(axis.begin() + 2, '-');
  }
  return result;
}

const std::vector<AxesGuide>& axes_guides() {
  static const std::vector<AxesGuide> kGuides{
      {"knee-femur",
       "Knee: femur",
       "grood-suntay",
       {"notch", {"z=notch,hip", "x=medial,lateral"}},
       {{"medial", "The most posterior point of the medial condyle"},
        {"lateral", "The most posterior point of the lateral condyle"},
        {"notch", "The most distal point of the groove between the condyles"},
        {"hip", or_shaft("The centre of the femoral head")}},
       kGroodSuntay},
      {"knee-condyles",
       "Knee: short femur or implant, by its condyles",
       "grood-suntay",
       {"sphere.medial+sphere.lateral",
        {"x=sphere.medial,sphere.lateral", "z=sphere.medial+sphere.lateral,proximal"}},
       {{"medial", "A patch of the medial condyle's posterior curve, for a sphere"},
        {"lateral", "A patch of the lateral condyle's posterior curve, for a sphere"},
        {"proximal",
         "A point up the limb from the condyles' centres, such as the middle of the shaft's cut end; on an "
         "implant, the middle of the tips of its flange and its condyles. It sets the zero of flexion"}},
       std::string("The axes of ") + kGroodSuntay + ", but with x through the condyles' centres"},
      {"knee-tibia",
       "Knee: tibia",
       "grood-suntay",
       {"eminence", {"z=ankle,eminence", "x=medial,lateral"}},
       {{"medial", "The centre of the medial plateau"},
        {"lateral", "The centre of the lateral plateau"},
        {"eminence", "Midway between the two intercondylar eminences; on an implant, above its stem"},
        {"ankle", or_shaft("The centre of the ankle") + ", or the tip of an implant's stem"}},
       kGroodSuntay},
      {"ankle-tibia",
       "Ankle: tibia",
       "ankle",
       {"MM+LM", {"z=MM,LM", "y=MM+LM,IC"}},
       {{"MM", "The tip of the medial malleolus"},
        {"LM", "The tip of the lateral malleolus; with no fibula, the lower rim of the fibular notch"},
        {"IC", or_shaft("Midway between the outer borders of the two tibial condyles")}},
       kPartOne},
      {"ankle-calcaneus",
       "Ankle: calcaneus or talus, as the tibia in a neutral pose",
       "ankle",
       {"reference", {"y=reference.y", "z=reference.z"}},
       {},
       kPartOne},
      {"wrist-radius",
       "Wrist: radius",
       "wrist",
       {"ridge+head", {"y=ridge,head", "z=notch,styloid"}},
       {{"ridge", "The middle of the ridge between the scaphoid and the lunate fossa"},
        {"head", or_shaft("The centre of the radial head's depression")},
        {"notch", "The deepest point of the sigmoid notch"},
        {"styloid", "The tip of the radial styloid"}},
       kPartTwo},
      {"wrist-carpal",
       "Wrist: carpal bone, as the radius in a neutral pose",
       "wrist",
       {"centre", {"y=reference.y", "z=reference.z"}},
       {},
       kPartTwo},
      {"wrist-metacarpal",
       "Wrist: metacarpal",
       "wrist",
       {"radial+ulnar+base+base", {"y=radial+ulnar,base", "z=ulnar,radial"}},
       {{"radial", "The radial side of the head"},
        {"ulnar", "The ulnar side of the head, opposite"},
        {"base", "The centre of the base"}},
       kPartTwo},
      {"shoulder-scapula",
       "Shoulder: scapula",
       "shoulder",
       {"AA", {"z=TS,AA", "y=AI,TS"}},
       {{"AA", "The acromial angle, the scapula's most laterodorsal point"},
        {"TS", "The root of the spine, on the medial border"},
        {"AI", "The inferior angle"}},
       kPartTwo},
      {"shoulder-humerus",
       "Shoulder: humerus",
       "shoulder",
       {"sphere.head", {"y=EL+EM,sphere.head", "z=EM,EL"}},
       {{"head", "A patch of the head's joint surface, for a sphere"},
        {"EL", "The most caudal point of the lateral epicondyle"},
        {"EM", "The most caudal point of the medial epicondyle"}},
       kPartTwo},
      {"spine-vertebra",
       "Spine: vertebra",
       "spine",
       {"upper+lower", {"y=lower,upper", "z=left,right"}},
       {{"upper", "The centre of the upper endplate"},
        {"lower", "The centre of the lower endplate"},
        {"left", "The base of the left pedicle"},
        {"right", "The same point on the right pedicle"}},
       std::string(kPartOne) + ", but with the origin in the vertebra's body",
       false}};
  return kGuides;
}

const AxesGuide* guide_named(const std::string& name) {
  const auto found = std::ranges::find(axes_guides(), name, &AxesGuide::name);
  return found == axes_guides().end() ? nullptr : &*found;
}

}  // namespace bonetrack
