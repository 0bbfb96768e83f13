#include <gmock/gmock.h>

#include "ui/model/camera_titles.h"
#include "ui/model/label_names.h"

namespace bonetrack::ui {
namespace {

TEST(LabelNames, BonesAreToldFromOrgans) {
  for (const char* name : {"vertebrae_L1", "rib_left_12", "hip_right", "clavicula_left", "LeftFemur", "MT5",
                           "Medial cuneiform", "phalanges_feet", "hip_implant", "sacrum", "Ribs"})
    EXPECT_EQ(tissue_named(name), Tissue::kBone) << name;
  for (const char* name :
       {"spleen", "iliac_artery_left", "spinal_cord", "costal_cartilages", "Patella tendon",
        "gluteus_maximus_left", "lung_upper_lobe_left", "brachiocephalic_trunk"})
    EXPECT_EQ(tissue_named(name), Tissue::kSoft) << name;
  for (const char* name : {"label75", "Segment_1", "tibialis_anterior", "", "é"})
    EXPECT_EQ(tissue_named(name), Tissue::kUnknown) << name;
}

TEST(LabelNames, ANameThatSaysNothingGoesByItsCompany) {
  std::vector<BoneSource> segments{{.name = "tibia"}, {.name = "label2"}};
  EXPECT_THAT(likely_bones(segments), testing::ElementsAre(true, true));
  segments.push_back({.name = "liver"});
  EXPECT_THAT(likely_bones(segments), testing::ElementsAre(true, false, false));
  EXPECT_THAT(likely_bones(std::vector<BoneSource>(89, {.name = "label"})), testing::Each(false));
}

TEST(CameraTitles, ComeFromThePartOfThePathThatDiffers) {
  const auto titles = [](const char* first, const char* second) {
    return camera_titles(std::vector<CameraSource>{{.video = first}, {.video = second}});
  };
  EXPECT_THAT(titles("/run/cam1/", "/run/side.cine"),
              testing::ElementsAre("cam1 (camera 0)", "side.cine (camera 1)"));
  EXPECT_THAT(titles("/front/run/images", "/side/run/images"),
              testing::ElementsAre("front (camera 0)", "side (camera 1)"));
  EXPECT_THAT(titles("/run/cam1", "/run/cam1"), testing::ElementsAre("Camera 0", "Camera 1"));
  EXPECT_THAT(titles("", "/run/cam2"), testing::ElementsAre("Camera 0", "cam2 (camera 1)"));
}

}  // namespace
}  // namespace bonetrack::ui
