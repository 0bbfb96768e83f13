#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "gpu/opencl/opencl_api.h"
#include "libtracker/base/error.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/system.h"

namespace bonetrack::gpu {
namespace {

namespace fs = std::filesystem;

/// Empty if the user has no place for a cache.
fs::path cache_file(const cl::Device& device, const std::string& options) {
  const fs::path folder = cache_folder();
  if (folder.empty()) return {};
  const std::string key =
      fmt::format("{}\n{}\n{}\n{}\n{}", device.getInfo<CL_DEVICE_NAME>(), device.getInfo<CL_DEVICE_VERSION>(),
                  device.getInfo<CL_DRIVER_VERSION>(), options, opencl_source());
  return folder / "opencl" / fmt::format("{:016x}.bin", std::hash<std::string>{}(key));
}

std::string checksum(std::string_view binary) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(binary));
}

/// Empty if there is none, or if it is damaged: some drivers crash on such a binary.
std::vector<unsigned char> load_binary(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string expected;
  std::getline(stream, expected);
  const std::string binary(std::istreambuf_iterator<char>(stream), {});
  if (checksum(binary) != expected) return {};
  return {binary.begin(), binary.end()};
}

void store_binary(const fs::path& file, const std::vector<unsigned char>& bytes) {
  const std::string binary(bytes.begin(), bytes.end());
  try {
    make_folder(file.parent_path());
    write_file(file, checksum(binary) + '\n' + binary);
  } catch (const InputError&) {
    return;  // A cache that cannot be written only costs time.
  }
}

}  // namespace

cl::Program build_program(const cl::Context& context, const cl::Device& device, const std::string& options) {
  // PoCL has a cache of its own, and compiles every kernel for any group size when asked for a binary.
  const bool caches_itself = device.getInfo<CL_DEVICE_VERSION>().find("PoCL") != std::string::npos;
  const fs::path file = caches_itself ? fs::path() : cache_file(device, options);
  cl_int status = CL_SUCCESS;
  if (const std::vector<unsigned char> binary = load_binary(file); !binary.empty()) {
    cl::Program program(context, {device}, cl::Program::Binaries{binary}, nullptr, &status);
    if (status == CL_SUCCESS && program.build({device}, options.c_str()) == CL_SUCCESS) return program;
  }
  cl::Program program(context, std::string(opencl_source()), false, &status);
  check(status, "loading the kernels");
  if (program.build({device}, options.c_str()) != CL_SUCCESS) {
    throw DeviceError("OpenCL could not compile the kernels:\n" +
                      program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
  }
  if (!file.empty()) {
    const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
    if (!binaries.empty()) store_binary(file, binaries.front());
  }
  return program;
}

}  // namespace bonetrack::gpu
