#include "libtracker/scene/colour.h"

namespace bonetrack {

Colour bone_colour(int bone) {
  // Okabe and Ito's palette.
  constexpr std::array<Colour, 7> kColours{{{0.90F, 0.62F, 0},
                                            {0.34F, 0.71F, 0.91F},
                                            {0, 0.62F, 0.45F},
                                            {0.94F, 0.89F, 0.26F},
                                            {0.80F, 0.47F, 0.65F},
                                            {0.84F, 0.37F, 0},
                                            {0, 0.45F, 0.70F}}};
  return kColours[bone % kColours.size()];
}

}  // namespace bonetrack
