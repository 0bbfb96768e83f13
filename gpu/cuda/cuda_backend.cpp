#include "gpu/cuda/cuda_backend.h"

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include "gpu/cuda/cuda_kernels.h"
#include "gpu/staging.h"
#include "gpu/volume_layout.h"

namespace bonetrack::gpu {
namespace {

/// The driver puts a write of up to this size into the queue itself.
constexpr std::size_t kInlineBytes = 64 << 10;

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw DeviceError(fmt::format("CUDA failed while {}: {}", doing, cudaGetErrorString(status)));
}

/// What a Memory points to. Kernels take `argument`: an address, or a texture object.
struct Allocation {
  union {
    void* address;
    cudaTextureObject_t texture;
  } argument{};
  cudaArray_t array = nullptr;

  Allocation() = default;
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation() {
    if (array == nullptr) {
      cudaFree(argument.address);
    } else {
      cudaDeviceSynchronize();
      cudaDestroyTextureObject(argument.texture);
      cudaFreeArray(array);
    }
  }
};

char* address_of(const Memory& memory) {
  return static_cast<char*>(static_cast<Allocation*>(memory.get())->argument.address);
}

class CudaDevice final : public Device {
 public:
  CudaDevice(const DeviceInfo& info, Reduction reduction, const Device* first = nullptr)
      : Device(info, std::string(name_of(reduction)), first),
        shuffle_(reduction == Reduction::kShuffle),
        pinned_(pinned_memory()),
        staging_(pinned_.get(), [this] { finish(); }) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, cuda_kernel(0, shuffle_)), "loading the kernels");
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "starting");
  }
  ~CudaDevice() override {
    cudaStreamSynchronize(stream_);
    cudaStreamDestroy(stream_);
  }

  Memory allocate(std::size_t bytes) override {
    select();
    return counted(bytes, [bytes] {
      auto allocation = std::make_shared<Allocation>();
      check(cudaMalloc(&allocation->argument.address, bytes), fmt::format("allocating {} MiB", bytes >> 20U));
      return allocation;
    });
  }

  void write(const Memory& to, std::size_t offset, const void* source, std::size_t bytes) override {
    select();
    const auto send = [&](const void* from, std::size_t first, std::size_t count) {
      check(cudaMemcpyAsync(address_of(to) + offset + first, from, count, cudaMemcpyHostToDevice, stream_),
            "uploading");
    };
    if (bytes <= kInlineBytes) {
      send(source, 0, bytes);
    } else {
      staging_.write(source, bytes, send);
    }
  }

  void read(const Memory& from, std::size_t offset, void* destination, std::size_t bytes) override {
    select();
    staging_.read(destination, bytes, [&](void* place, std::size_t first, std::size_t count) {
      check(cudaMemcpyAsync(place, address_of(from) + offset + first, count, cudaMemcpyDeviceToHost, stream_),
            "reading results");
      finish();
    });
  }

  VolumeSet upload_volumes(std::span<const HostVolume> volumes) override {
    select();
    Atlas atlas = pack_atlas(volumes, info().largest_texture);
    const cudaExtent extent{atlas.size[0], atlas.size[1], atlas.size[2]};
    const cudaChannelFormatDesc format = cudaCreateChannelDesc(16, 16, 0, 0, cudaChannelFormatKindUnsigned);
    auto allocation = std::make_shared<Allocation>();
    Memory memory = counted(atlas.bytes(), [&] {
      check(cudaMalloc3DArray(&allocation->array, &format, extent,
                              cudaArrayLayered | cudaArraySurfaceLoadStore),
            "allocating the volumes");
      return allocation;
    });

    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = allocation->array;
    fill_atlas(resource, uploads_of(atlas, volumes));
    cudaTextureDesc sampling{};
    for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModeLinear;
    sampling.readMode = cudaReadModeNormalizedFloat;
    check(cudaCreateTextureObject(&allocation->argument.texture, &resource, &sampling, nullptr),
          "making a texture");
    return {std::move(memory), std::move(atlas.storage)};
  }

  void finish() override {
    check(cudaStreamSynchronize(stream_), "running kernels");
    staging_.release();
  }

  [[nodiscard]] std::unique_ptr<Device> another_queue() const override {
    return std::make_unique<CudaDevice>(info(), shuffle_ ? Reduction::kShuffle : Reduction::kPortable, this);
  }

 private:
  /// CUDA keeps the current device for each thread, and ours may be used from any.
  void select() const { check(cudaSetDevice(info().index), "selecting the device"); }

  [[nodiscard]] std::shared_ptr<void> pinned_memory() const {
    select();
    void* memory = nullptr;
    check(cudaMallocHost(&memory, Staging::kBytes), "allocating memory for transfers");
    return {memory, cudaFreeHost};
  }

  /// A copy into a layered array would go one layer at a time, which takes ten times as long.
  void fill_atlas(const cudaResourceDesc& resource, std::span<const AtlasUpload> uploads) {
    if (uploads.empty()) return;
    const Memory staged = allocate(uploads.front().voxels.size_bytes());
    cudaSurfaceObject_t surface = 0;
    check(cudaCreateSurfaceObject(&surface, &resource), "uploading the volumes");
    const std::shared_ptr<void> destroys(nullptr, [surface](void*) { cudaDestroySurfaceObject(surface); });
    for (AtlasUpload upload : uploads) {
      write(staged, 0, upload.voxels.data(), upload.voxels.size_bytes());
      std::array<void*, 3> arguments{&upload.part, &static_cast<Allocation*>(staged.get())->argument,
                                     &surface};
      check(cudaLaunchKernel(cuda_atlas_kernel(), dim3(1 + upload.texel_count() / kCudaGroupSize),
                             dim3(kCudaGroupSize), arguments.data(), 0, stream_),
            "uploading the volumes");
    }
    finish();
  }

  void enqueue(Kernel kernel, int groups, std::span<const Argument> arguments) override {
    select();
    pointers_.clear();
    for (const Argument& argument : arguments) {
      pointers_.push_back(argument.value != nullptr ? const_cast<void*>(argument.value)
                                                    : &static_cast<Allocation*>(argument.memory)->argument);
    }
    const int index = static_cast<int>(kernel);
    const cudaError_t status = cudaLaunchKernel(cuda_kernel(index, shuffle_), dim3(groups),
                                                dim3(kCudaGroupSize), pointers_.data(), 0, stream_);
    if (status != cudaSuccess) check(status, fmt::format("launching {}", kKernelNames.at(index)));
  }

  bool shuffle_;
  cudaStream_t stream_ = nullptr;
  std::vector<void*> pointers_;
  std::shared_ptr<void> pinned_;
  Staging staging_;
};

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

}  // namespace

BackendStatus survey_cuda() {
  BackendStatus status{.backend = Backend::kCuda};
  int driver = 0;
  cudaDriverGetVersion(&driver);
  int count = 0;
  const cudaError_t result = cudaGetDeviceCount(&count);
  if (result != cudaSuccess || count == 0) {
    cudaGetLastError();
    if (driver == 0) {
      status.absence = "no NVIDIA driver is installed; with an NVIDIA card, install its driver";
    } else if (result == cudaErrorInsufficientDriver) {
      status.absence = fmt::format(
          "the NVIDIA driver supports CUDA {} but this build needs {}; update the driver, or use OpenCL",
          version_text(driver), version_text(CUDART_VERSION));
    } else {
      status.absence =
          fmt::format("the NVIDIA driver finds no card ({}); check nvidia-smi and CUDA_VISIBLE_DEVICES",
                      cudaGetErrorString(result));
    }
    return status;
  }
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp card{};
    const cudaError_t asked = cudaGetDeviceProperties(&card, index);
    DeviceInfo info{.backend = Backend::kCuda,
                    .index = index,
                    .name = card.name,
                    .driver = fmt::format("CUDA {}, compute capability {}.{}", version_text(driver),
                                          card.major, card.minor),
                    .is_gpu = true,
                    .compute_units = card.multiProcessorCount,
                    .memory_bytes = card.totalGlobalMem,
                    .largest_buffer_bytes = card.totalGlobalMem,
                    .local_memory_bytes = card.sharedMemPerBlock,
                    .group_size = kCudaGroupSize,
                    .largest_texture = card.maxTexture2DLayered[0],
                    .reductions = {Reduction::kShuffle, Reduction::kPortable}};
    if (10 * card.major + card.minor < 75)
      info.problem = "CUDA needs compute capability 7.5 or more; use OpenCL";
    if (asked != cudaSuccess) info.problem = cudaGetErrorString(asked);
    status.devices.push_back(std::move(info));
  }
  return status;
}

std::unique_ptr<Device> open_cuda(const DeviceInfo& info, Reduction reduction) {
  return std::make_unique<CudaDevice>(info, reduction);
}

}  // namespace bonetrack::gpu
