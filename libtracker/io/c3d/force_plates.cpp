#include "libtracker/io/c3d/force_plates.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/io/input/stated_space.h"

namespace bonetrack {
namespace {

constexpr const char* kGroup = "FORCE_PLATFORM";
/// Of the plate's greatest load. Under it, the centre of pressure is mostly noise.
constexpr double kLeastTellingLoad = 0.02;

/// One plate as the parameters state it, in mm.
struct Plate {
  int type = 0;
  std::array<Vec3, 4> corners{};
  Vec3 origin{};
  std::vector<int> channels{};
  std::vector<double> calibration{};  ///< Of type 4, by columns.
  double newtons = 1;                 ///< In the unit of its forces.
  double arm_mm = 1;                  ///< In the length of its moments' unit, or of its centre's.
};

/// In the plate's own axes, with the moment about the middle of its surface.
struct Load {
  Vec3 force{};
  Vec3 moment{};
};

std::vector<double> part_of(const C3d& c3d, const char* name, std::size_t first, std::size_t count) {
  const std::vector<double> all = c3d.numbers(kGroup, name);
  if (first + count > all.size()) throw InputError(fmt::format("{}:{} does not hold it", kGroup, name));
  return {&all[first], &all[first] + count};
}

/// Its letters in lower case, with "n" for newtons.
std::string unit_word(const Signal& channel) {
  std::string unit = lower_case(channel.curve.unit);
  std::erase_if(unit, [](char letter) { return letter < 'a' || letter > 'z'; });
  for (const std::string_view word : {"newtons", "newton"}) {
    if (const std::size_t at = unit.find(word); at != std::string::npos) unit.erase(at + 1, word.size() - 1);
  }
  // That of the amplifier is often left there, though the values are scaled.
  return unit == "v" || unit == "mv" || unit == "volt" || unit == "volts" ? "" : unit;
}

/// The units of the channels go before that of the markers: "Nm" is common beside mm.
void take_units(Plate& plate, const std::vector<Signal>& channels) {
  if (plate.type == 4) return;
  const auto refuse = [&](int index) {
    throw InputError(fmt::format("the unit '{}' of one of its channels is not known",
                                 channels[plate.channels[index]].curve.unit));
  };
  const std::string force = unit_word(channels[plate.channels[0]]);
  if (!force.empty() && force != "n" && force != "kn") refuse(0);
  if (force == "kn") plate.newtons = 1000;
  std::string arm = unit_word(channels[plate.channels[3]]);
  if (plate.type == 3 || arm.empty()) return;
  double share = 1;
  if (plate.type == 2) {
    if (!arm.starts_with('n') && !arm.starts_with("kn")) refuse(3);
    share = (arm.starts_with('k') ? 1000 : 1) / plate.newtons;
    arm.erase(0, arm.find('n') + 1);
  }
  // Some programs give every channel the unit of the first.
  if (arm.empty() || arm == "n") return;
  const std::optional<double> mm = millimetres_in(arm);
  if (!mm) refuse(3);
  plate.arm_mm = share * *mm;
}

void warn_if_off_the_plate(const ForcePlate& plate, const C3d& c3d, const Job& job) {
  const Vec3 middle = 0.5 * (plate.corners[0] + plate.corners[2]);
  const std::vector<double>& loads = plate.normal_force.curve.values;
  const auto peak = std::ranges::max_element(loads) - loads.begin();
  if (loads.empty() || loads[peak] < 20) return;
  const auto& [x, y, z] = plate.centre_of_pressure;
  if (norm(Vec3{x.curve.values[peak], y.curve.values[peak], z.curve.values[peak]} - middle) >
      norm(plate.corners[0] - middle))
    job.warn(
        fmt::format("{}: the centre of pressure of {} lies off the plate; check the units of its channels, "
                    "and its origin",
                    c3d.file.string(), plate.name));
}

Plate plate_of(const C3d& c3d, std::size_t index, const std::vector<Signal>& channels, double mm) {
  const double type = part_of(c3d, "TYPE", index, 1)[0];
  if (!(type >= 1 && type <= 4))
    throw InputError(fmt::format("it is of type {:g}, and types 1 to 4 are read", type));
  Plate plate{.type = static_cast<int>(type), .arm_mm = mm};
  const std::vector<double> corners = part_of(c3d, "CORNERS", 12 * index, 12);
  for (int at = 0; at < 12; ++at) plate.corners[at / 3][at % 3] = mm * corners[at];
  const std::vector<double> origin = part_of(c3d, "ORIGIN", 3 * index, 3);
  plate.origin = mm * Vec3{origin[0], origin[1], origin[2]};
  // It leads from the sensors to the surface, which lies at a negative z. Some programs store its opposite.
  if (plate.type != 3 && plate.origin.z > 0) plate.origin = -plate.origin;
  const C3dParameter* list = c3d.find(kGroup, "CHANNEL");
  const std::size_t rows = list == nullptr || list->dimensions.empty() ? 0 : list->dimensions.front();
  for (const double channel : part_of(c3d, "CHANNEL", rows * index, plate.type == 3 ? 8 : 6)) {
    if (!(channel >= 1 && channel <= static_cast<double>(channels.size())))
      throw InputError(fmt::format("it names the analog channel {:g}, which is not there", channel));
    plate.channels.push_back(static_cast<int>(channel) - 1);
  }
  if (plate.type == 4) plate.calibration = part_of(c3d, "CAL_MATRIX", 36 * index, 36);
  take_units(plate, channels);
  return plate;
}

Load load_of(const Plate& plate, const std::vector<Signal>& channels, std::size_t sample) {
  std::array<double, 8> in{};
  for (std::size_t index = 0; index < plate.channels.size(); ++index) {
    const double value = channels[plate.channels[index]].curve.values[sample];
    if (plate.type != 4) in[index] = value;
    for (std::size_t row = 0; plate.type == 4 && row < 6; ++row)
      in[row] += plate.calibration[6 * index + row] * value;
  }
  if (plate.type == 3) {
    // Kistler's four sensors, at x and y of the origin either way, and its z under the surface.
    const Vec3 force{in[0] + in[1], in[2] + in[3], in[4] + in[5] + in[6] + in[7]};
    const Vec3 moment{plate.origin.y * (in[4] + in[5] - in[6] - in[7]),
                      plate.origin.x * (in[5] + in[6] - in[4] - in[7]), 0};
    return {force, moment + cross(force, {0, 0, plate.origin.z})};
  }
  const Vec3 force{in[0], in[1], in[2]};
  if (plate.type == 1) return {force, cross(plate.arm_mm * Vec3{in[3], in[4], 0}, force)};
  return {force, plate.arm_mm * Vec3{in[3], in[4], in[5]} + cross(force, plate.origin)};
}

ForcePlate measured(const Plate& plate, const std::string& name, const std::vector<Signal>& channels,
                    const Pose& world_from_lab) {
  const auto& corners = plate.corners;
  const Vec3 x = normalized(corners[0] - corners[1]);
  const Vec3 z = normalized(cross(x, corners[0] - corners[3]));
  if (!std::isfinite(norm(z))) throw InputError("its corners span no area");
  const Pose world_from_plate =
      world_from_lab *
      Pose{from_columns(x, cross(z, x), z), 0.25 * (corners[0] + corners[1] + corners[2] + corners[3])};
  const Signal& first = channels[plate.channels[0]];
  const Signal clock{.first_frame = first.first_frame, .frames_per_sample = first.frames_per_sample};
  std::vector<Load> loads;
  double greatest = 0;
  for (std::size_t sample = 0; sample < first.curve.values.size(); ++sample)
    greatest = std::max(greatest, std::abs(loads.emplace_back(load_of(plate, channels, sample)).force.z));
  ForcePlate result{.name = name, .normal_force = clock};
  result.normal_force.curve = {name + ".normal_force", "N"};
  std::vector<Vec3> forces;
  std::vector<Vec3> centres;
  for (const auto& [force, moment] : loads) {
    forces.push_back(plate.newtons * (world_from_plate.rotation * force));
    result.normal_force.curve.values.push_back(plate.newtons * std::abs(force.z));
    const double load = std::abs(force.z) > kLeastTellingLoad * greatest ? force.z : kNoValue;
    centres.push_back(world_from_plate * Vec3{-moment.y / load, moment.x / load, 0});
  }
  result.force = vector_signal(clock, name + ".force_", "N", forces);
  result.centre_of_pressure = vector_signal(clock, name + ".cop_", "mm", centres);
  for (int corner = 0; corner < 4; ++corner) result.corners[corner] = world_from_lab * corners[corner];
  return result;
}

}  // namespace

VectorSignal vector_signal(const Signal& clock, const std::string& prefix, const std::string& unit,
                           const std::vector<Vec3>& values) {
  VectorSignal vector{clock, clock, clock};
  for (int axis = 0; axis < 3; ++axis) {
    vector[axis].curve = {prefix + "xyz"[axis], unit};
    for (const Vec3& value : values) vector[axis].curve.values.push_back(value[axis]);
  }
  return vector;
}

std::vector<ForcePlate> take_force_plates(const C3d& c3d, std::vector<Signal>& channels,
                                          const Pose& world_from_lab, double mm, const Job& job) {
  std::vector<ForcePlate> plates;
  std::set<int, std::greater<>> taken;
  for (int index = 0; index < std::min(c3d.count(kGroup, "USED"), 255); ++index) {
    try {
      const Plate plate = plate_of(c3d, index, channels, mm);
      plates.push_back(measured(plate, fmt::format("plate{}", index + 1), channels, world_from_lab));
      warn_if_off_the_plate(plates.back(), c3d, job);
      taken.insert(plate.channels.begin(), plate.channels.end());
    } catch (const InputError& error) {
      job.warn(fmt::format("{}: force plate {} is left out, since {}", c3d.file.string(), index + 1,
                           error.what()));
    }
  }
  for (const int channel : taken) channels.erase(channels.begin() + channel);
  return plates;
}

}  // namespace bonetrack
