#include "worker/handlers.hpp"

#include "compile/compile.hpp"
#include "compile/nvcc_variant.hpp"
#include "support/io/scratch.hpp"

namespace hone {

using namespace protocol;

std::string Handlers::answer(const ipc::Message& request) {
  const std::string& payload = request.payload;
  switch (static_cast<Kind>(request.kind)) {
    case LoadCompiler::kind:
      return encode(handle(decode<LoadCompiler>(payload)));
    case Describe::kind:
      return encode(handle(decode<Describe>(payload)));
    case ListKernels::kind:
      return encode(handle(decode<ListKernels>(payload)));
    case Compile::kind:
      return encode(handle(decode<Compile>(payload)));
    case Assemble::kind:
      return encode(handle(decode<Assemble>(payload)));
    case MakeContext::kind:
      return encode(handle(decode<MakeContext>(payload)));
    case OpenSnapshot::kind:
      return encode(handle(decode<OpenSnapshot>(payload), request.descriptor));
    case Prepare::kind:
      return encode(handle(decode<Prepare>(payload)));
    case Perturb::kind:
      return encode(handle(decode<Perturb>(payload)));
    case TryBatching::kind:
      return encode(handle(decode<TryBatching>(payload)));
    case RunTrial::kind:
      return encode(handle(decode<RunTrial>(payload)));
    default:
      throw Error("the worker does not know this request");
  }
}

void Handlers::clean_up() {
  const std::lock_guard lock(mutex_);
  remove_scratch(scratch_);
}

Toolchain Handlers::handle(const LoadCompiler& request) {
  nvrtc_ = cuda::load_nvrtc(request.path, request.driver_version, request.nvcc);
  nvrtc_->scratch = request.scratch;
  nvrtc_->set_pch_heap = request.may_precompile ? nvrtc_->set_pch_heap : nullptr;
  max_bytes_ = request.max_bytes;
  const std::lock_guard lock(mutex_);
  scratch_ = request.scratch;
  return nvrtc_->toolchain;
}

Signature Handlers::handle(const Describe& request) {
  const auto& [source, recipe, arch] = request.input;
  return describe(nvrtc_.value(), source, recipe, arch);
}

std::vector<std::string> Handlers::handle(const ListKernels& request) {
  const auto& [source, recipe, arch] = request.input;
  return list_kernels(nvrtc_.value(), source, recipe, arch);
}

Build Handlers::handle(const Compile& request) {
  const auto& [source, recipe, arch] = request.input;
  return (source.nvcc ? compile_nvcc_variant : compile)(nvrtc_.value(), source, recipe, arch);
}

Build Handlers::handle(const Assemble& request) { return assemble(nvrtc_.value(), request.input); }

bool Handlers::handle(const MakeContext& request) {
  reserved_ = Workspace::make_context(request.device_uuid, request.extents);
  return true;
}

bool Handlers::handle(const OpenSnapshot& request, const Descriptor& snapshot) {
  auto workspace =
      Workspace::open(request.device_uuid, request.layout, snapshot, std::move(reserved_));
  if (workspace) {
    bench_.emplace(std::move(*workspace));
  }
  return bench_.has_value();
}

Reference Handlers::handle(const Prepare& request) {
  bench_.value().load(request.build);
  return bench_->prepare({name_in_worker(request.build), request.geometry}, request.verify_kernels,
                         request.precision, request.spare_bytes);
}

Reference Handlers::handle(const Perturb& request) {
  return bench_.value().perturb(request.baseline, request.perturbation);
}

bool Handlers::handle(const TryBatching& request) {
  bench_.value().try_batching(request.baseline);
  return true;
}

Measurement Handlers::handle(const RunTrial& request) {
  Bench& bench = bench_.value();
  if (request.build) {
    bench.load(*request.build);
  }
  return bench.run(request.entrant, request.enough_us);
}

}  // namespace hone
