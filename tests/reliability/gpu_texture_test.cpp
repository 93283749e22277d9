#include "reliability/fixture.hpp"
#include "reliability/textures.hpp"

// Kinds of texture that the stand-in does not have.
namespace hone::test {
namespace {

class RealTextures : public ReliabilityTest {
 protected:
  /// `fetch` is to give i for thread i, in trials too, which stop if it does not.
  void expect_tuned(CUtexObject texture, int count, const std::string& fetch) {
    settings.flags = search_only({"block", "fold", "coarsen"});
    const Buffer<int> out(count);
    from_source(R"(
      __global__ void copy(int* out, cudaTextureObject_t in, int n) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i >= n) return;
        out[i] += )" +
                fetch + R"(;
        if (out[i] != i) __trap();
      })")
        .kernel("copy")
        .launch(threads(count), out, texture, count);
    EXPECT_EQ(out.read(), counting(count));
    EXPECT_GE(count_trials(only_choice(), Status::ok), 5) << only_choice().reason;
  }

  void SetUp() override {
    ReliabilityTest::SetUp();
    if (!IsSkipped()) {
      (void)Buffer<int>(1);  // makes the context
    }
  }
};

TEST_F(RealTextures, VolumeIsTuned) {
  expect_tuned(new_texture(new_array(array_shape(11, 13, 7))), 11 * 13 * 7,
               "tex3D<int>(in, i % 11, i / 11 % 13, i / 143)");
}

TEST_F(RealTextures, LayersOfLinesAreTuned) {
  expect_tuned(new_texture(new_array(array_shape(101, 0, 10, CUDA_ARRAY3D_LAYERED))), 1010,
               "tex1DLayered<int>(in, i % 101, i / 101)");
}

TEST_F(RealTextures, AddressModeAndScaleAreKept) {
  CUDA_TEXTURE_DESC sampling{};
  sampling.addressMode[0] = CU_TR_ADDRESS_MODE_MIRROR;
  sampling.flags = CU_TRSF_NORMALIZED_COORDINATES;
  expect_tuned(new_texture(new_array(array_shape(1024, 0)), sampling), 1024,
               "tex1D<int>(in, 2 - (i + 0.5f) / 1024)");
}

TEST_F(RealTextures, PitchedMemoryIsTuned) {
  const Buffer<int> data(counting(128 * 9));
  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_PITCH2D;
  resource.res.pitch2D = {
      reinterpret_cast<CUdeviceptr>(data.data()), CU_AD_FORMAT_SIGNED_INT32, 1, 128, 9, 512};
  expect_tuned(new_texture(resource), 128 * 9, "tex2D<int>(in, i % 128, i / 128)");
}

TEST_F(RealTextures, MipmapIsTuned) {
  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
  const auto shape = array_shape(64, 64);
  call_driver("cuMipmappedArrayCreate", &resource.res.mipmap.hMipmappedArray, &shape, 3U);
  CUarray second = nullptr;
  call_driver("cuMipmappedArrayGetLevel", &second, resource.res.mipmap.hMipmappedArray, 1U);
  fill_with_counting(second, array_shape(32, 32));
  CUDA_TEXTURE_DESC sampling{};
  sampling.flags = CU_TRSF_NORMALIZED_COORDINATES;
  sampling.maxMipmapLevelClamp = 2;
  expect_tuned(new_texture(resource, sampling), 1024,
               "tex2DLod<int>(in, (i % 32 + 0.5f) / 32, (i / 32 + 0.5f) / 32, 1)");
}

}  // namespace
}  // namespace hone::test
