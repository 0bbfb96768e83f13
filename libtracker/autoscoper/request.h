#pragma once

// The requests of Autoscoper's socket protocol, version 2; docs/protocol.md defines them.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bonetrack {

enum class Operation : std::uint8_t {
  kPing,
  kLoadTrial,
  kLoadTrack,
  kSaveTrack,
  kLoadFilters,
  kSetFrame,
  kGetPose,
  kSetPose,
  kCost,
  kSetBackground,
  kImages,
  kOptimise,
  kSaveDrrs,
  kClose,
  kCountBones,
  kCountFrames,
  kVersion,
  kSetVisibility,
};

constexpr std::size_t kMaxRequestPathBytes = 4096;

/// A request has as many values as its operation takes, unless it has a fault.
struct Request {
  Operation operation = Operation::kPing;
  std::vector<int> integers{};
  std::vector<double> numbers{};  ///< Finite.
  std::string path{};
  std::string fault{};  ///< Why the bytes were no request; empty for a good one.
};

/// Cuts the bytes of one connection into requests. The protocol has no lengths, so silence is what ends a
/// path, and what gives up on a request that is short or makes no sense.
class RequestDecoder {
 public:
  /// Call it only when `next` gives nothing; the decoder then holds at most one request and these bytes.
  void append(std::string_view bytes);
  /// The next whole request. `quiet` says that nothing came for as long as `patience` asked.
  std::optional<Request> next(bool quiet);
  /// How much silence ends what has come so far; empty if nothing has.
  [[nodiscard]] std::optional<std::chrono::milliseconds> patience() const;

 private:
  std::string bytes_;
  std::string fault_;  ///< While it is set, bytes are dropped until the line is quiet.
};

}  // namespace bonetrack
