#include <gmock/gmock.h>

#include "libtracker/io/export/tables.h"
#include "libtracker/io/input/paths.h"
#include "tests/support/files.h"

namespace bonetrack::test {
namespace {

TEST(SimilarNames, APathFindsItsOwnLettersInAnyCaseAndEncodingButNoOthers) {
  TemporaryFolder folder;
  for (const char* name : {"Möller/a", "Dvor\u030Ca\u0301k/a", "Łódź/a", "Søren/a"}) folder.write(name, "x");
  for (const char* same : {"MÖLLER/a", "mo\u0308ller/A", "DVOŘÁK/a", "łÓDŹ/a", "SØREN/a"})
    EXPECT_TRUE(is_present(locate(folder / "trial.cfg", same, {}))) << same;
  for (const char* other :
       {"Müller/a", "Mu\u0308ller/a", "Móller/a", "M?ller/a", "Moller/a", "Særen/a", "E:\\lab\\Müller\\a"})
    EXPECT_FALSE(is_present(locate(folder / "trial.cfg", other, {}))) << other;
  EXPECT_TRUE(is_present(locate(folder / "trial.cfg", "E:\\lab\\Möller\\a", {})));
}

TEST(SimilarNames, TheHeadingsOfAMotionFileDiffer) {
  Curves curves;
  for (const char* name : {"rad L_x", "rad_L_x", "rad-L_x", "rad_L_x_2", "time"})
    curves.push_back({.name = name, .values = {1}});
  EXPECT_THAT(format_mot(curves, 100),
              testing::HasSubstr("time\trad_L_x_3\trad_L_x\trad_L_x_4\trad_L_x_2\ttime_2\n"));
}

}  // namespace
}  // namespace bonetrack::test
