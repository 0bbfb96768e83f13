// Tracks and calibrations as neighbouring programs and spreadsheets write them.

#include <fmt/format.h>

#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/project/file_kind.h"
#include "libtracker/io/tracks/jointtrack.h"
#include "libtracker/io/tracks/repeated_poses.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "tests/io/examples.h"

namespace bonetrack::test {
namespace {

TrackFile parsed(const std::string& content, const TrackHints& hints = {}, const char* name = "file") {
  return parse_track_file(decode_text(name, content), hints);
}

std::string row_of(const std::string& cell, const char* separator, int count = 6) {
  return fmt::format("{}", fmt::join(std::vector(count, cell), separator));
}

Pose at(double x) {
  return {.translation = {x, 0, 0}};
}

std::vector<std::string> saved_forms(const std::string& clean) {
  const std::string plain = replaced(clean, "\t", "");
  const std::string european = replaced(replaced(plain, ",", ";"), ".", ",");
  return {clean,
          european,
          lower_case(clean),
          replaced(clean, "\n", "\r\n"),
          replaced(plain, ",", "\t"),
          replaced(plain, ",", "   "),
          replaced(clean, "\n", ",\n\n"),
          "Knee 3, left\n\n" + clean};
}

TEST(RowsWithNoPose, KeepTheirFramesHoweverTheyAreSpelled) {
  const Tracks wanted{{{}, {}, at(1.5), {}, at(2.5), {}}};
  for (const std::string word : {"#NUM!", "#NV", "#nv", "#DIV/0!", "#ZAHL!", "#NOM?", "#N/D", "#ЧИСЛО!",
                                 "Err:502", "####", "None", "NULL", "-", "–", "<NA>", "\"#VALUE!\""}) {
    for (const auto& [separator, mark] : {std::pair(",", "."), {";", ","}, {"\t", ","}, {" ", "."}}) {
      const std::string none = row_of(word, separator) + '\n';
      const auto pose = [&, separator = separator, mark = mark](int x) {
        return fmt::format("{}{}5{}{}\n", x, mark, separator, row_of("0", separator, 5));
      };
      const TrackFile file =
          parsed("# 1 2 3 4 5 6\nTitle\n" + none + none + pose(1) + none + "#1,2,3,4,5,6\n" + pose(2) + none);
      EXPECT_EQ(file.tracks, wanted) << word << separator;
      EXPECT_THAT(file.warnings, IsEmpty());
    }
  }
  EXPECT_EQ(parsed("None\nNaN\n1.5,0,0,0,0,0\n#NV\n2.5,0,0,0,0,0\nNone\n").tracks, wanted);
}

TEST(RowsWithNoPose, MayBeALoneErrorWhichIsToldFromARemark) {
  for (const std::string word : {"#ZAHL!", "#WERT!", "#¡VALOR!"})
    EXPECT_EQ(parsed("########\n### 1 2 3 4 5 6\n" + word + "\n1,0,0,0,0,0\n").tracks, (Tracks{{{}, at(1)}}));
  const TrackFile file = parsed("#NOTE!\n1,0,0,0,0,0\n");
  EXPECT_EQ(file.tracks, (Tracks{{at(1)}}));
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("line 1 is taken for a comment")));
}

TEST(RowsWithNoPose, MayStandBesideABoneWithDecimalCommas) {
  const std::string none = row_of("#NV", ";");
  EXPECT_EQ(parsed(none + ";1,5;0;0;0;0;0\n2,5;0;0;0;0;0;" + none).tracks,
            (Tracks{{{}, at(2.5)}, {at(1.5), {}}}));
}

TEST(RowsWithNoPose, AWordThatIsNotKnownIsNeverDroppedInSilence) {
  const std::string unknown = row_of("leer", ",") + '\n';
  EXPECT_THAT(parsed(unknown + "1,2,3,4,5,6").warnings,
              ElementsAre(HasSubstr("line 1 is taken for a title")));
  EXPECT_THAT(refusal([&] { parsed("1,2,3,4,5,6\n" + unknown); }),
              HasSubstr("line 2: 'leer' is not a number"));
}

TEST(Headings, PointsAreNamedAsPoints) {
  for (const char* header : {"bead0_X,bead0_Y,bead0_Z,bead1_X,bead1_Y,bead1_Z", "x1;y1;z1;x2;y2;z2",
                             "pt1_X,pt1_Y,pt1_Z,pt1_err,pt2_X,pt2_Y,pt2_Z,pt2_err",
                             "femur_l_X,femur_l_Y,femur_l_Z,femur_r_X,femur_r_Y,femur_r_Z",
                             "hip_X,hip_Y,hip_Z,phalange_X,phalange_Y,phalange_Z",
                             "Frame,left ear_X_30Hz,left ear_Y_30Hz,left ear_Z_30Hz"}) {
    EXPECT_THAT(refusal([&] { parsed(header + std::string("\n1,2,3,4,5,6")); }),
                HasSubstr("are 3D points, not poses"));
  }
  EXPECT_THAT(refusal([] { parsed("a_cam1_X,a_cam1_Y,a_cam2_X,a_cam2_Y,b_cam1_X,b_cam1_Y\n1,2,3,4,5,6"); }),
              HasSubstr("2D points"));
  TemporaryFolder folder;
  EXPECT_EQ(kind_of_file(folder.write("one.csv", "a_X,a_Y,a_Z\n1,2,3\n")), FileKind::kTrack);
}

/// The header as a row, and as NumPy, Octave and a spreadsheet write it in a comment.
std::vector<std::string> header_forms(const std::string& header) {
  const std::size_t comma = header.find(',');
  return {header,
          "# " + header,
          "#" + header,
          "% " + header,
          "# " + replaced(header, ",", " "),
          "# Knee 3\n\n## " + replaced(header, ",", ";"),
          "\"# " + header.substr(0, comma) + '"' + header.substr(comma)};
}

TEST(Headings, AStatedOrderIsHonoured) {
  const Tracks wanted{{pose_from_six({1, 2, 3, 40, 50, 60})}};
  for (const auto& [header, row] : {std::pair("x,y,z,yaw,pitch,roll", "1,2,3,40,50,60"),
                                    {"x,y,z,roll,pitch,yaw", "1,2,3,60,50,40"},
                                    {"Roll,Pitch,Yaw,X,Y,Z", "60,50,40,1,2,3"},
                                    {"rz,ry,rx,tx,tz,ty", "40,50,60,1,3,2"},
                                    {"frame,yaw,x,pitch,y,roll,z", "1,40,1,50,2,60,3"},
                                    {"z,y,x,yaw,pitch,roll,Frame", "3,2,1,40,50,60,1"},
                                    {"rad_x,rad_y,rad_z,rad_yaw,rad_pitch,rad_roll", "1,2,3,40,50,60"},
                                    {"hipPosX,hipPosY,hipPosZ,hipRotZ,hipRotY,hipRotX", "1,2,3,40,50,60"}}) {
    for (const std::string& form : header_forms(header)) {
      const TrackFile file = parsed(form + '\n' + row);
      EXPECT_EQ(file.tracks, wanted) << form;
      EXPECT_THAT(file.warnings, IsEmpty()) << form;
    }
  }
  EXPECT_EQ(parsed("# Columns of each bone: x, y, z, roll, pitch, yaw\n1 2 3 60 50 40 1 2 3 60 50 40").tracks,
            (Tracks{wanted[0], wanted[0]}));
}

TEST(Headings, AStatedUnitIsHonoured) {
  std::vector<std::string> headers{"# units: cm, rad", "Knee 3; lengths in centimetres and angles in radians",
                                   "x,y,z,yaw,pitch,roll\ncm,cm,cm,rad,rad,rad",
                                   "# x y z yaw pitch roll (cm, rad)"};
  for (const char* header :
       {"x (cm),y (cm),z (cm),yaw [rad],pitch [rad],roll [rad]", "x_cm,y_cm,z_cm,yaw_rad,pitch_rad,roll_rad"})
    std::ranges::copy(header_forms(header), std::back_inserter(headers));
  for (const std::string& header : headers) {
    const std::string content = header + "\n1,2,3,1,0,0";
    const TrackFile file = parsed(content);
    EXPECT_LT(difference(*file.tracks[0][0], pose_from_six({10, 20, 30, degrees(1), 0, 0})), 1e-12) << header;
    EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("read in cm"), HasSubstr("read in radians"))) << header;
    EXPECT_THAT(parsed(content, {LengthUnit::kCentimetre, true}).warnings, IsEmpty()) << header;
  }
  EXPECT_EQ(parsed("# Translations in m\n" + format_tracks({{at(2)}})).tracks, (Tracks{{at(2000)}}));
  EXPECT_EQ(parsed("# all in cm\n2,0,0,0,0,0").tracks, (Tracks{{at(20)}}));
  for (const char* content :
       {"2,0,0,0,0,0\n2,0,0,0,0,0\n# units: cm", "2,0,0,0,0,0\n# units: cm\n2,0,0,0,0,0"})
    EXPECT_EQ(parsed(content).tracks, (Tracks{{at(20), at(20)}})) << content;
  for (const std::string footnote :
       {"3,0,0,0,0,0", "ROM: roll, pitch, yaw, x, y, z", "Force plate origin (x, y, z in m)",
        "RMS error of x y z rx ry rz: 0.1", "Reprojection error; units: pixels"})
    EXPECT_EQ(parsed("2,0,0,0,0,0\n# " + footnote).tracks, (Tracks{{at(2)}})) << footnote;
  const TrackFile stated = parsed("# units: mm\n2,0,0,0,0,0", {LengthUnit::kCentimetre});
  EXPECT_EQ(stated.tracks, (Tracks{{at(2)}}));
  EXPECT_THAT(stated.warnings, ElementsAre(HasSubstr("and not in cm")));
}

TEST(Headings, WhatCannotBeHonouredIsRefused) {
  for (const auto& [header, cause] : {std::pair("tx,ty,tz,rx,ry,rz", "in which order the rotations"),
                                      {"rot_x,rot_y,rot_z,pos_x,pos_y,pos_z", "in which order the rotations"},
                                      {"x,y,z,yaw_y,pitch_x,roll_z", "in which order the rotations"},
                                      {"alpha,beta,gamma,x,y,z", "names other columns"},
                                      {"x1,y1,z1,x2,y2,z2", "3D points"},
                                      {"x (in),y (in),z (in),yaw,pitch,roll", "lengths in inches"},
                                      {"x_mm,y_mm,z_cm,yaw,pitch,roll", "in cm and in mm"}}) {
    for (const std::string& form : header_forms(header))
      EXPECT_THAT(refusal([&] { parsed(form + "\n1,2,3,4,5,6"); }), HasSubstr(cause)) << form;
  }
  const auto cause = [](const std::string& content, const char* name = "file") {
    return refusal([&] { parsed(content, {}, name); });
  };
  EXPECT_THAT(cause("# r11,r12,r13,r14,r21,r22,r23,r24,r31,r32,r33,r34\n1,0,0,5,0,1,0,6,0,0,1,7"),
              HasSubstr("4 x 4"));
  EXPECT_THAT(cause("# x y z roll pitch yaw\nx,y,z,yaw,pitch,roll\n1,2,3,4,5,6"), HasSubstr("two orders"));
  EXPECT_THAT(cause("time,x,y,z,yaw,pitch,roll\n10,1,2,3,4,5,6"), HasSubstr("a column of times"));
  EXPECT_THAT(cause("x,y,z,yaw,pitch,roll\n1,2,3,4,5,6", "a.jts"), HasSubstr("is not JointTrack's"));
}

TEST(Headings, OtherProgramsHeadersCountInAComment) {
  const std::string table =
      format_xmalab_tracks({{at(1)}, {at(2)}}, {"ulna", "radius"}, LengthUnit::kMillimetre);
  EXPECT_THAT(parsed("# " + table).names, ElementsAre("ulna", "radius"));
  EXPECT_EQ(parsed("# " + table).tracks, parsed(table).tracks);
  for (const std::string header : {"# JT_EULER_312", "# x_tran y_tran z_tran z_rot x_rot y_rot"})
    EXPECT_EQ(parsed(header + "\n1 2 3 4 5 6").origin, TrackOrigin::kJointTrack);
}

TEST(Headings, ARemarkChangesNothing) {
  const auto warnings = [](const std::string& header) {
    const TrackFile file = parsed(header + "\n1,0,0,0,0,0");
    EXPECT_EQ(file.tracks, (Tracks{{at(1)}})) << header;
    return file.warnings;
  };
  for (const char* title : {"The left knee of subject three on Monday", "# Poses of the knee in May", "rad",
                            "# x y z", "# rad: x y z yaw pitch roll", "# beads of 0.1 cm, from rad_R11",
                            "Subject 3, m", "# 1024 x 1024 pixels"})
    EXPECT_THAT(warnings(title), IsEmpty()) << title;
  EXPECT_THAT(warnings("# converted from cm to mm"), ElementsAre(HasSubstr("speaks of cm")));
  for (const char* header : {"x,y,z,alpha,beta,gamma", "# x y z alpha beta gamma",
                             "# angles: roll, pitch, yaw", "# 1: yaw\n# 2: pitch\n# 3: roll\n# 4: x"})
    EXPECT_THAT(warnings(header), ElementsAre(HasSubstr("not known as that of poses"))) << header;
}

TEST(JointTrack, PosesRotateAboutZThenXThenY) {
  // Rz(90) Rx(90) takes x to y, y to z and z to x; Ry(90) first takes x to -z and z to x.
  const Pose wanted{from_columns({-1, 0, 0}, {0, 0, 1}, {0, 1, 0}), {10.5, 20, -1000}};
  const std::string rows = "10.5,\t20,\t-1000,\t90,\t90,\t90\nNOT_OPTIMIZED,\t0,\t0,\t0,\t0,\t0\n";
  const std::string header = "x_tran,\ty_tran,\tz_tran,\tz_rot,\tx_rot,\ty_rot\n";
  std::vector<TrackFile> files{parsed(rows, {}, "fem.JTS"), parsed(header + rows),
                               parsed("JTA_EULER_KINEMATICS\n" + rows)};
  for (const std::string& form : saved_forms("JT_EULER_312\n" + header + rows))
    files.push_back(parsed(form, {.radians = true, .matrix = true}));
  for (const TrackFile& file : files) {
    ASSERT_EQ(file.tracks.at(0).size(), 2);
    EXPECT_LT(difference(file.tracks[0][0].value(), wanted), 1e-12);
    EXPECT_FALSE(file.tracks[0][1]);
  }
  EXPECT_THAT(refusal([&] { parsed("JT_EULER_123\n" + rows); }), HasSubstr("only JT_EULER_312"));
}

TEST(JointTrack, PosesReadBackAsTheyWereWritten) {
  Random random(1);
  Track track{std::nullopt, pose_from_six({0, 0, 0, 30, 0, 90})};
  while (track.size() < 50) track.emplace_back(random_pose(random));
  const Track read = parsed(format_jointtrack(track)).tracks.at(0);
  ASSERT_EQ(read.size(), track.size());
  EXPECT_FALSE(read[0]);
  for (std::size_t frame = 1; frame < track.size(); ++frame)
    EXPECT_LT(difference(*read[frame], *track[frame]), 1e-9);
}

TEST(JointTrack, ACalibrationTakesItsSizeFromTheImages) {
  for (const std::string& form : saved_forms("JT_INTCALIB\n1200\n2.5\n-1\n0.5\n")) {
    const Camera camera = camera_for_images(parse_calibration(decode_text("file", form)), 800, 600);
    // The detector lies at z = -1200, with x to the right and y up.
    const Vec2 pixel = project(camera, {10, 20, -1200});
    EXPECT_NEAR(pixel.x, 399.5 + 5 + 20, 1e-9) << form;
    EXPECT_NEAR(pixel.y, 299.5 + 2 - 40, 1e-9);
    EXPECT_EQ(format_jointtrack_calibration(camera, 0.5), "JT_INTCALIB\n1200\n2.5\n-1\n0.5\n");
  }
  const auto cause = [](const char* content) {
    return refusal([&] { parse_calibration({"file", content}); });
  };
  EXPECT_THAT(cause("JT_INTCALIB\n1200\n0\n0\n0\n"), HasSubstr("must be positive"));
  EXPECT_THAT(cause("JTA_INTCALIB_BIPLANE\n1200\n0\n0\n0.3\n"), HasSubstr("only that of one camera"));
}

TEST(JointTrack, AnyCameraWithSquarePixelsCanBeWritten) {
  Camera camera{640, 480, from_rows({2000, 0, 100.25}, {0, 2000, 400.5}, {0, 0, 1}),
                pose_from_six({-12, 30, 900, 20, 30, 40})};
  const Camera read =
      camera_for_images(parse_calibration({"file", format_jointtrack_calibration(camera, 0.3)}), 640, 480);
  const Vec3 point{10, -20, 30};
  EXPECT_NEAR(project(read, jointtrack_from_world(camera) * point).x, project(camera, point).x, 1e-6);
  EXPECT_NEAR(project(read, jointtrack_from_world(camera) * point).y, project(camera, point).y, 1e-6);
  camera.intrinsics[1].y = 2080;
  EXPECT_THAT(refusal([&] { format_jointtrack_calibration(camera, 0.3); }), HasSubstr("square pixels"));
}

TEST(Calibration, MayaCam1MayHaveATitleWithANumber) {
  const std::string clean = "90,0,0\n0,90,0\n0,0,0\n301,200,-1800\n0.1,800,0\n";
  EXPECT_EQ(parse_calibration({"file", "Camera 1, left\n" + clean}).camera.camera_from_world,
            parse_calibration({"file", clean}).camera.camera_from_world);
}

class Bodies : public testing::Test {
 protected:
  /// For each bone, the body that it got, or -1.
  std::vector<int> matched(const std::vector<std::string>& bodies, const std::vector<std::string>& bones,
                           const std::vector<int>& chosen = {}) {
    TrackFile file{.names = bodies};
    for (std::size_t body = 0; body < bodies.size(); ++body)
      file.tracks.push_back({at(static_cast<double>(body))});
    std::vector<int> found;
    for (const Track& track : match_bones("file", file, bones, chosen, warnings.job))
      found.push_back(track.empty() ? -1 : static_cast<int>(track[0]->translation.x));
    return found;
  }

  Warnings warnings;
};

TEST_F(Bodies, NamesThatMatchAreKeptAndTheRestGoInOrder) {
  EXPECT_THAT(matched({"ulna", "radius", "MC3"}, {"radius", "ulna", "metacarpal"}), ElementsAre(1, 0, 2));
  EXPECT_THAT(warnings.all, ElementsAre(HasSubstr("'MC3' is taken for 'metacarpal'")));
  EXPECT_THAT(matched({"MC3", "radius"}, {"radius", "ulna", "metacarpal"}, {0, 2}), ElementsAre(1, -1, 0));
  EXPECT_THAT(matched({"skull", "ulna", "radius"}, {"radius", "ulna"}), ElementsAre(2, 1));
  EXPECT_THAT(warnings.all.back(), HasSubstr("'skull' is left out"));
  EXPECT_THAT(refusal([&] { matched({"MC3", "radius"}, {"radius", "ulna", "metacarpal"}); }),
              HasSubstr("--bones"));
}

TEST_F(Bodies, NamesMatchAcrossCaseSeparatorsAndXmalabsNumbering) {
  EXPECT_THAT(matched({"RigidBody001_Left Tibia", "left-femur"}, {"left_femur", "left_tibia"}),
              ElementsAre(1, 0));
  EXPECT_THAT(matched({"rad L", "rad_L", "C", "c"}, {"c", "C", "rad_L", "rad L"}), ElementsAre(3, 2, 1, 0));
  EXPECT_THAT(warnings.all, IsEmpty());
}

TEST_F(Bodies, NamesMatchByWholeWordsWhereOnlyOneFits) {
  EXPECT_THAT(matched({"uln", "mc2_mc3", "mc3", "rad"},
                      {"rad_dcm_cropped", "mc3_dcm_cropped", "mc2_mc3_dcm_cropped", "uln_dcm_cropped"}),
              ElementsAre(3, 2, 1, 0));
  EXPECT_THAT(matched({"run1_mc3", "run1_ulna", "run1_mc2_mc3"}, {"ulna", "mc2_mc3", "mc3"}),
              ElementsAre(1, 2, 0));
  EXPECT_THAT(warnings.all, IsEmpty());
  EXPECT_THAT(matched({"rib_a", "rib_b", "radial"}, {"rad", "jaw", "rib"}), ElementsAre(0, 1, 2));
  EXPECT_THAT(warnings.all, ElementsAre(HasSubstr("is taken for")));
}

TEST_F(Bodies, KeepTheirNamesInAHeaderWithSpacesForUnderscores) {
  const std::string table =
      format_xmalab_tracks({{at(1)}, {at(2)}}, {"jaw", "rib R11"}, LengthUnit::kMillimetre);
  EXPECT_THAT(parsed("Left R11\n" + replaced(table, "_", " ")).names, ElementsAre("jaw", "rib R11"));
}

TEST(RepeatedPoses, GetAWarningAndCanBeReadAsMissing) {
  const std::string content =
      format_tracks({{at(1), at(1), at(1), at(2), at(2), at(3), at(4), at(4), at(4)}, Track(9, at(7))});
  EXPECT_THAT(parsed(content).warnings, ElementsAre(AllOf(HasSubstr("5 of the 9 poses of bone 0"),
                                                          HasSubstr("--repeated-poses missing"))));
  const TrackFile file = parsed(content, {.repeats_are_missing = true});
  EXPECT_EQ(file.tracks, (Tracks{{{}, {}, at(1), at(2), {}, at(3), at(4), {}, {}}, Track(9, at(7))}));
  EXPECT_THAT(file.warnings, IsEmpty());
  EXPECT_THAT(parsed(format_tracks({{at(1), at(2), at(2), at(1)}})).warnings, IsEmpty());
}

TEST(RepeatedPoses, AFillerThatIsNoTrackedPoseGoesWhole) {
  EXPECT_THAT(repeated_frames({at(0), at(0), at(100), at(101), at(102), at(0), at(0)}),
              ElementsAre(0, 1, 5, 6));
}

TEST(RepeatedPoses, TheLabsTracksKeepTheirTrackedFrames) {
  SKIP_WITHOUT_REAL_DATA();
  const Track track =
      read_tracks(real_data("lab-files/SQ07_Run_03_cal.tra"), {.repeats_are_missing = true}).at(0);
  for (int frame = 0; frame < std::ssize(track); ++frame)
    EXPECT_EQ(track[frame].has_value(), frame >= 44 && frame <= 126) << frame;
}

TEST(Blender, GetsAHeaderAndSixteenCellsARow) {
  const std::string table = format_blender_track({std::nullopt, at(30)}, "jaw", LengthUnit::kCentimetre);
  EXPECT_TRUE(table.starts_with("jaw_R11,"));
  EXPECT_TRUE(table.ends_with("jaw_1\n" + row_of("NaN", ",", 16) + "\n1,0,0,0,0,1,0,0,0,0,1,0,3,0,0,1\n"));
}

}  // namespace
}  // namespace bonetrack::test
