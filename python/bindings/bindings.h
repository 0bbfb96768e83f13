#pragma once

// The module bonetrack._core, which only the package's own Python code calls. That code checks the shapes of
// arrays and gives the public names; python/bonetrack/_core.pyi lists what is here.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "libtracker/analysis/compare.h"
#include "libtracker/api/bridge.h"

namespace bonetrack::python {

namespace nb = nanobind;

template <class T, nb::ssize_t... Shape>
using Input = nb::ndarray<const T, nb::shape<Shape...>, nb::c_contig, nb::device::cpu>;
template <class T>
using Output = nb::ndarray<nb::numpy, T>;

/// A matrix for each frame, with NaN where there is no pose.
using TrackInput = Input<double, -1, 4, 4>;
using Point = std::array<double, 3>;

/// Runs `call` with the interpreter's lock released.
template <class Call>
auto unlocked(const Call& call) {
  const nb::gil_scoped_release release;
  return call();
}

template <class T>
Output<T> to_array(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  auto* owned = new std::vector<T>(std::move(values));
  const nb::capsule owner(owned, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return Output<T>(owned->data(), shape, owner);
}

v1::Track track_from(const TrackInput& matrices);
Output<double> to_array(const v1::Track& track);

/// What a call on one thread has to tell, for another thread to collect; so the call never waits for Python.
class Mailbox {
 public:
  v1::Job job();
  void stop() { stop_.request_stop(); }
  std::pair<int, int> progress();
  std::vector<std::string> take_warnings();

 private:
  std::stop_source stop_;
  std::mutex mutex_;
  std::pair<int, int> progress_{};
  std::vector<std::string> warnings_;
};

/// A message or a name may quote a file's bytes, which need not be UTF-8.
nb::str text_of(const std::string& bytes);

/// The fields of Python's `CameraFit` and `Finding`, in their order.
nb::list rows_of(const std::vector<v1::CameraFit>& cameras);
nb::list rows_of(const std::vector<v1::Finding>& findings);

Tracks own_tracks(const std::vector<TrackInput>& arrays);
nb::dict by_heading(const Curves& curves);
/// The fields of Python's `Comparison`.
nb::dict fields_of(const Comparison& comparison, const Curves& differences);

void bind_options(nb::module_& core);
void bind_project(nb::module_& core);
void bind_workflows(nb::module_& core);
void bind_measures(nb::module_& core);
void bind_subject(nb::module_& core);
void bind_trial(nb::module_& core);
void bind_analysis(nb::module_& core);

}  // namespace bonetrack::python
