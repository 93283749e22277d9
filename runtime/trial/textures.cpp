#include "trial/textures.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "model/measurement.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

// Handles count from 1, and the worker must make an object for each one below the highest.
constexpr std::uint64_t max_handle = 1U << 16U;

/// What Texture::description holds. Both processes run the same build of hone.
struct TextureRecipe {
  cuda::TextureDescription object;
  CUDA_ARRAY3D_DESCRIPTOR shape{};
};

std::vector<Run> element_of_format(CUarray_format format) {
  const TypeKind kind = format == CU_AD_FORMAT_FLOAT  ? TypeKind::floating
                        : format == CU_AD_FORMAT_HALF ? TypeKind::half
                                                      : TypeKind::unsigned_integer;
  return {
      {.count = 1, .kind = kind, .size = std::max<std::size_t>(cuda::channel_bytes(format), 1)}};
}

std::optional<Anchor> linear_memory_of(const CUDA_RESOURCE_DESC& resource,
                                       const std::string& label) {
  const auto& memory = resource.res;
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
    return Anchor{memory.linear.devPtr, element_of_format(memory.linear.format), label};
  }
  if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) {
    return Anchor{memory.pitch2D.devPtr, element_of_format(memory.pitch2D.format), label};
  }
  return std::nullopt;
}

}  // namespace

std::uint64_t TextureFinder::address_for(CUarray array, const std::string& label) {
  if (const auto known = std::ranges::find(found_.arrays, array, &ArrayCopy::array);
      known != found_.arrays.end()) {
    return known->packed.address;
  }
  const CUDA_ARRAY3D_DESCRIPTOR shape = cuda::shape_of(array);
  const std::uint64_t bytes = cuda::packed_bytes(shape);
  if (bytes == 0 || (shape.Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING)) != 0) {
    throw Declined::inherently(label +
                               " is sparse, or not of plain numbers, so trials cannot have a copy");
  }
  const std::uint64_t page = cuda::page_size(device_);
  reserved_.push_back(cuda::AddressRange::anywhere((bytes + page - 1) / page * page));
  const std::uint64_t address = reserved_.back().address();
  found_.arrays.push_back({array, {address, bytes}});
  found_.anchors.push_back({address, element_of_format(shape.Format), label});
  return address;
}

void TextureFinder::add(std::uint64_t handle, bool is_guess, const std::string& label,
                        const Claim& claim) {
  if (handle == 0 || handle > max_handle ||
      std::ranges::count(found_.textures, handle, &Texture::handle) != 0) {
    return;
  }
  for (const cuda::TextureDescription& object : cuda::describe_textures(handle)) {
    const std::string own_label = cat(object.sampling ? "a texture in " : "a surface in ", label);
    const auto memory = linear_memory_of(object.resource, own_label);
    if (memory && !claim(*memory)) {
      if (is_guess) {
        continue;
      }
      throw Declined::inherently(own_label + " reads memory that trials cannot have a copy of");
    }
    if (!memory && is_guess) {
      throw Declined::inherently(cat(
          label, " may name a texture's array, and hone cannot tell whether that still exists"));
    }
    TextureRecipe recipe{object};
    Texture texture{.handle = handle};
    for (CUarray array : cuda::arrays_of(object.resource)) {
      recipe.shape = texture.levels.empty() ? cuda::shape_of(array) : recipe.shape;
      texture.levels.push_back(address_for(array, own_label));
    }
    texture.description.resize(sizeof recipe);
    std::memcpy(texture.description.data(), &recipe, sizeof recipe);
    found_.textures.push_back(std::move(texture));
  }
}

TrialTextures::TrialTextures(std::vector<Texture> textures) {
  std::ranges::sort(textures, {}, &Texture::handle);
  std::map<std::vector<std::uint64_t>, CUDA_RESOURCE_DESC> made;
  for (const Texture& texture : textures) {
    TextureRecipe recipe;
    std::memcpy(static_cast<void*>(&recipe), texture.description.data(), sizeof recipe);
    CUDA_RESOURCE_DESC& resource = recipe.object.resource;
    const bool is_new = !made.contains(texture.levels);
    if (!texture.levels.empty()) {
      if (is_new) {
        cuda::make_array(resource, recipe.shape, texture.levels.size());
      }
      resource = made.emplace(texture.levels, resource).first->second;
    }
    for (auto address = texture.levels.begin(); CUarray array : cuda::arrays_of(resource)) {
      const ArrayCopy copy{array, {*address++, cuda::packed_bytes(cuda::shape_of(array))}};
      if (is_new) {
        arrays_.push_back(copy);
      }
      if (!recipe.object.sampling) {
        surfaces_.push_back(copy);
      }
    }
    std::uint64_t handle = 0;
    for (std::uint64_t tries = 0; handle < texture.handle && tries < max_handle; ++tries) {
      handle = cuda::make_texture(recipe.object);
    }
    if (handle != texture.handle) {
      throw Error("the driver does not give trials the handles of the application's textures");
    }
  }
}

void TrialTextures::fill_all(CUstream stream) const {
  for (const ArrayCopy& copy : arrays_) {
    cuda::unpack(copy.array, copy.packed.address, stream);
  }
}

void TrialTextures::fill_surfaces(CUstream stream) const {
  for (const ArrayCopy& copy : surfaces_) {
    cuda::unpack(copy.array, copy.packed.address, stream);
  }
}

void TrialTextures::read_surfaces(CUstream stream) const {
  for (const ArrayCopy& copy : surfaces_) {
    cuda::pack(copy.packed.address, copy.array, stream);
  }
}

}  // namespace hone
