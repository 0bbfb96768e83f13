// The projects and recovery files of earlier releases, from tests/releases.

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QSysInfo>

#include "tests/ui/window/window_test.h"

namespace bonetrack::ui {
namespace {

std::vector<std::string> release_names() {
  std::vector<std::string> names;
  for (const fs::path& folder : fs::directory_iterator(BONETRACK_RELEASES)) {
    if (fs::exists(folder / "files")) names.push_back(folder.filename().string());
  }
  return names;
}

/// Each value of a project file by its place, read without the program's own reader.
using StoredValues = std::map<std::string, QJsonValue>;

void add_stored(StoredValues& values, const std::string& place, const QJsonValue& value) {
  if (value.isObject()) {
    for (const QString& key : value.toObject().keys())
      add_stored(values, place + "/" + key.toStdString(), value[key]);
  } else if (value.isArray()) {
    for (int index = 0; index < value.toArray().size(); ++index) {
      // Poses and notes may come in any order.
      const QJsonValue item = value[index];
      const bool is_of_a_pose = item["frame"].isDouble();
      const QString key = is_of_a_pose ? QString("%1,%2").arg(item["bone"].toInt()).arg(item["frame"].toInt())
                                       : QString::number(index);
      add_stored(values, place + "/" + key.toStdString(), item);
    }
  } else {
    values[place] = value;
  }
}

/// With whole paths, and with its settings in each pose, since their indices may change.
StoredValues stored_values(const fs::path& file) {
  QJsonObject project = QJsonDocument::fromJson(QByteArray::fromStdString(test::file_content(file))).object();
  const QJsonArray tracks = project.take("tracks").toArray();
  StoredValues values;
  add_stored(values, "", project);
  values.erase("/version");
  values.erase("/window/layout");  // Qt writes it anew for the present panels and screen.
  for (auto& [place, value] : values) {
    if (!value.isString()) continue;
    const fs::path named = file.parent_path() / path_of(value.toString());
    if (fs::exists(named)) value = qt(fs::canonical(named));
  }
  for (int index = 0; index < tracks.size(); ++index) {
    QJsonObject track = tracks[index].toObject();
    const QJsonArray settings = track.take("settings").toArray();
    QJsonArray poses;
    for (const QJsonValue& item : track.value("poses").toArray()) {
      QJsonObject pose = item.toObject();
      if (pose.contains("settings")) pose["settings"] = settings.at(pose["settings"].toInt());
      poses.append(pose);
    }
    track["poses"] = poses;
    add_stored(values, "/tracks/" + std::to_string(index), track);
  }
  return values;
}

void expect_whole(const StoredValues& released, const StoredValues& saved) {
  ASSERT_TRUE(released.contains("/tracks/0/name"));
  for (const auto& [place, value] : released) {
    const auto found = saved.find(place);
    if (found == saved.end()) {
      ADD_FAILURE() << place << " is gone";
    } else if (value.isDouble()) {
      EXPECT_NEAR(found->second.toDouble(NAN), value.toDouble(), 1e-9) << place;
    } else {
      EXPECT_EQ(found->second.toVariant().toString().toStdString(),
                value.toVariant().toString().toStdString())
          << place;
    }
  }
}

/// A copy of a release's files.
class Releases : public WindowTest, public testing::WithParamInterface<std::string> {
 protected:
  Releases() { fs::copy(released_, home.path(), fs::copy_options::recursive); }

  /// Puts this machine into the recovery file's companions, and a process that has ended into its lock.
  /// Returns the recovery file, whose folder is then the window's.
  fs::path leave_the_recovery_file() {
    QProcess ended;
    ended.start("true", {});
    const QString process = QString::number(ended.processId());
    ended.waitForFinished();
    const std::string folder = "data/bonetrack/bonetrack/recovery/";
    fs::path recovery;
    for (const fs::path& file : fs::directory_iterator(released_ / folder)) {
      const QString content = qt(test::file_content(file))
                                  .replace("@FILES@", qt(home.path()))
                                  .replace("@PROCESS@", process)
                                  .replace("@HOST@", QSysInfo::machineHostName())
                                  .replace("@MACHINE@", QSysInfo::machineUniqueId())
                                  .replace("@BOOT@", QSysInfo::bootUniqueId());
      const fs::path placed = home.write(folder + file.filename().string(), content.toStdString());
      if (placed.extension() == ".bonetrack") recovery = placed;
    }
    qputenv("XDG_DATA_HOME", qt(home / "data").toUtf8());
    return recovery;
  }

  void SetUp() override {
    if (BONETRACK_READS_SCANS == 0) GTEST_SKIP() << "the project has a scan, which this build cannot read";
  }

  fs::path project = home / "knee.bonetrack";

 private:
  fs::path released_ = fs::path(BONETRACK_RELEASES) / GetParam() / "files";
};

TEST_P(Releases, AProjectIsWholeAfterTheWindowHasSavedIt) {
  const StoredValues released = stored_values(project);
  const Driver user;
  user.open(project);
  EXPECT_TRUE(user.document.has_media()) << user.notices();
  const fs::path copy = home / "copy.bonetrack";
  user.press("Ctrl+Shift+S");
  user.give_path(copy);
  user.wait_until("the copy", [&] { return fs::exists(copy); });
  expect_whole(released, stored_values(copy));
}

TEST_P(Releases, ARecoveryFileIsOfferedAndRecoveredWhole) {
#ifdef _WIN32
  GTEST_SKIP() << "the recovery files are of a release that ran only on Linux";
#endif
  const StoredValues released = stored_values(leave_the_recovery_file());
  ASSERT_NE(released, stored_values(project)) << "it must hold unsaved work";
  const Driver user;
  EXPECT_NE(user.look_for("recover"), nullptr) << "the start page offers it";
  user.open(project);
  user.click("accept_notice");
  user.settle();
  EXPECT_TRUE(user.document.has_media()) << user.notices();
  EXPECT_TRUE(user.document.is_modified());
  EXPECT_EQ(user.document.file(), project);
  user.press("Ctrl+S");
  user.wait_until("the save", [&] { return !user.document.is_modified(); });
  expect_whole(released, stored_values(project));
}

INSTANTIATE_TEST_SUITE_P(Each, Releases, testing::ValuesIn(release_names()));

}  // namespace
}  // namespace bonetrack::ui
