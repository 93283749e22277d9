#include "interpose/site.hpp"

#include <cstring>

#include "interpose/variables.hpp"
#include "support/demangle.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

// Each costs the first launch a look in the cache, and later ones a comparison.
constexpr std::size_t most_machines = 32;

/// 0 where the driver does not know it.
int attribute_of(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  return cuda::driver().function_attribute(&value, which, function) == CUDA_SUCCESS ? value : 0;
}

bool needs_clusters(CUfunction function) {
  return attribute_of(function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH) != 0 ||
         attribute_of(function, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET) != 0;
}

/// The entry for the PTX that the running code was made from, or else one that says why there is
/// none.
ProgramKernel::Loaded find_entry(const RegisteredUnit& unit, const char* symbol, int version) {
  const std::shared_ptr<const UnitIndex> index = unit.index();
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < index->kernels.size(); ++i) {
    const IndexedKernel& kernel = index->kernels[i];
    if (kernel.symbol == symbol && parse_capability(kernel.arch) == version) {
      places.push_back(i);
    }
  }
  const auto is_alike = [&](std::size_t i) {
    return index->kernels[i].hash == index->kernels[places.front()].hash;
  };
  if (!places.empty() && std::ranges::all_of(places, is_alike)) {
    return {.index = index, .place = places[0], .obstacle = index->kernels[places[0]].obstacle};
  }
  return {.index = std::make_shared<const UnitIndex>(
              UnitIndex{index->path, {{.symbol = symbol, .hash = symbol}}}),
          .obstacle = "hone cannot tell which PTX its code was made from"};
}

std::string_view whole_fatbin(const void* start) {
  // The header gives its own size after 6 bytes, and that of the rest after 8.
  const auto* const bytes = static_cast<const char*>(start);
  std::uint16_t header = 0;
  std::uint64_t rest = 0;
  if (bytes != nullptr) {
    std::memcpy(&header, bytes + 6, sizeof header);
    std::memcpy(&rest, bytes + 8, sizeof rest);
  }
  return {bytes, header + rest};
}

/// False if the driver does not know one of them.
bool locate_variables(CUfunction function, ProgramKernel::Loaded& loaded) {
  const cuda::Driver& api = cuda::driver();
  for (const std::string& symbol : loaded.index->kernels[loaded.place].variables) {
    CUmodule module = nullptr;
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    if (api.function_module(&module, function) != CUDA_SUCCESS ||
        api.module_global(&address, &bytes, module, symbol.c_str()) != CUDA_SUCCESS) {
      return false;
    }
    loaded.variables.push_back({symbol, address, bytes});
  }
  return true;
}

std::string obstacle_to_launch(int kind, CUfunction function) {
  if (kind == hone_launch_cooperative) {
    return "its launch is cooperative";
  }
  if (kind != hone_launch_ordinary) {
    return "its launch has attributes";
  }
  return needs_clusters(function) ? "it runs in clusters" : "";
}

}  // namespace

Site* Site::make(Engine& engine, const RegisteredKernel& kernel, std::uint64_t context, int kind,
                 Site* next) {
  const cuda::RelaxedCapture relaxed;
  void* found = nullptr;
  Allowance& allowance = engine.autopilot().allowance();
  if (!allowance.covers_bookkeeping() ||
      kernel.unit->find_function(&found, kernel.host_function) != 0) {
    return nullptr;
  }
  const Deadline began = deadline_in({});  // the plain launch would have loaded the kernel too
  auto* const function = static_cast<CUfunction>(found);
  const int version = attribute_of(function, CU_FUNC_ATTRIBUTE_PTX_VERSION);
  ProgramKernel::Loaded loaded = find_entry(*kernel.unit, kernel.symbol, version);
  loaded.fatbin = whole_fatbin(kernel.fatbin);
  // Each file that instantiates a template registers it, and the runtime launches one of those.
  for (const RegisteredKernel* twin = kernel.twin; twin != nullptr; twin = twin->twin) {
    if (twin->unit->is_gone()) {
      continue;
    }
    const ProgramKernel::Loaded theirs = find_entry(*twin->unit, twin->symbol, version);
    if (theirs.index->kernels[theirs.place].hash != loaded.index->kernels[loaded.place].hash) {
      loaded.obstacle = "several files compile it, and not alike";
    }
  }
  if (loaded.obstacle.empty()) {
    loaded.obstacle = obstacle_to_launch(kind, function);
  }
  if (loaded.obstacle.empty() && !locate_variables(function, loaded)) {
    loaded.obstacle = "the driver does not give the address of a variable that it uses";
  }
  auto* const site = new Site(engine, function, std::move(loaded), context, kind, next);
  allowance.spend_on_bookkeeping(-time_left(began));
  return site;
}

Site::Site(Engine& engine, CUfunction function, ProgramKernel::Loaded loaded, std::uint64_t context,
           int kind, Site* next)
    : next_(next),
      context_(context),
      kind_(kind),
      modules_(context),
      engine_(engine),
      function_(function),
      kernel_(engine, loaded) {
  for (std::size_t i = 0; i < loaded.variables.size(); ++i) {
    const std::uint64_t address = loaded.variables[i].address;
    modules_.set_global(address_slot(i), &address, sizeof address, nullptr);
    modules_.follow(source_name(loaded.variables[i].symbol), copy_of_variable(context, address));
  }
}

Site::Node::Node(Site& owner, std::uint64_t of_class, const SizeClass& sizes)
    : next(owner.newest_.load()),
      site(owner),
      key(of_class),
      machine(owner.engine_, owner.kernel_, owner.modules_, sizes, owner.quota_) {}

[[gnu::noinline]] void Site::read_limits() {
  const bool has_changed = kernel_.obstacle().empty() && needs_clusters(function_);
  max_threads_ = has_changed ? 0 : attribute_of(function_, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  max_shared_bytes_ = attribute_of(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  has_limits_ = true;
}

[[gnu::noinline]] Site::Node* Site::add_node(std::uint64_t key, const ShapeData& shape) noexcept {
  try {
    const std::lock_guard lock(mutex_);
    if (Node* const just_added = find(key)) {
      return just_added;
    }
    Allowance& allowance = engine_.autopilot().allowance();
    const Deadline began = deadline_in({});
    if (!allowance.covers_bookkeeping() ||
        nodes_.size() >= std::max<std::size_t>(most_machines, engine_.settings().max_classes)) {
      return nullptr;
    }
    Node& node = nodes_.emplace_back(*this, key, size_class(shape));
    newest_.store(&node, std::memory_order_release);
    allowance.spend_on_bookkeeping(-time_left(began));
    return &node;
  } catch (const std::exception&) {
    return nullptr;
  }
}

[[gnu::noinline]] int Site::launch(const HoneLaunch& launch, Node* node) {
  const Shape shape(shape_of(launch));
  if (!is_within_limits(shape.data())) {
    return launch.plain(&launch);
  }
  node = node != nullptr ? node : add_node(class_key(launch), shape.data());
  if (node == nullptr) {
    return launch.plain(&launch);
  }
  const ShapeSource source(shape);
  int error = 0;
  node->machine.launch({source, shape.data(), no_constraints_, {{}, launch.arguments}},
                       [&] { error = launch.plain(&launch); });
  return error;
}

}  // namespace hone
