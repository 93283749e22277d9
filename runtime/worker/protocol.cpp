#include "worker/protocol.hpp"

#include "support/build_info.hpp"
#include "worker/failure_fields.hpp"

namespace hone {

using namespace protocol;

HONE_FIELDS(Extent, address, bytes);
HONE_FIELDS(View, extent, element, ignored, label, use);
HONE_FIELDS(GlobalView, name, element);
HONE_FIELDS(Values, arguments, globals);
HONE_FIELDS(Mirror, symbol, address, bytes, is_written);
HONE_FIELDS(Original, symbol, image);
HONE_FIELDS(ContextLimits, stack_bytes, heap_bytes);
HONE_FIELDS(Texture, handle, description, levels);
HONE_FIELDS(Layout, segments, pinned, views, values, perturbed_values, written_globals, variables,
            original, is_gpu_busy, limits, textures);
HONE_FIELDS(VerifyKernels, changes, differences);
HONE_FIELDS(Entrant, code, geometry, check);
HONE_FIELDS(LoadCompiler, path, driver_version, nvcc, scratch, max_bytes, may_precompile);
HONE_FIELDS(CompilerInput, source, recipe, arch);
HONE_FIELDS(Describe, input);
HONE_FIELDS(ListKernels, input);
HONE_FIELDS(Compile, input);
HONE_FIELDS(Assembly, ptx, symbol, passes, options, arch);
HONE_FIELDS(Assemble, input);
HONE_FIELDS(MakeContext, device_uuid, extents);
HONE_FIELDS(OpenSnapshot, device_uuid, layout);
HONE_FIELDS(Prepare, build, geometry, verify_kernels, precision, spare_bytes);
HONE_FIELDS(Perturb, baseline, perturbation);
HONE_FIELDS(TryBatching, baseline);
HONE_FIELDS(RunTrial, build, entrant, enough_us);

HONE_CODEC(bool);
HONE_CODEC(Source);  // for hone-embed too
HONE_CODEC(Failure);
HONE_CODEC(LoadCompiler);
HONE_CODEC(Toolchain);
HONE_CODEC(Describe);
HONE_CODEC(Signature);
HONE_CODEC(ListKernels);
HONE_CODEC(ListKernels::Reply);
HONE_CODEC(Compile);
HONE_CODEC(Assemble);
HONE_CODEC(Build);
HONE_CODEC(MakeContext);
HONE_CODEC(OpenSnapshot);
HONE_CODEC(Prepare);
HONE_CODEC(Reference);
HONE_CODEC(Perturb);
HONE_CODEC(TryBatching);
HONE_CODEC(RunTrial);
HONE_CODEC(Measurement);

namespace protocol {

std::string stamp() { return cat("hone ", build_info::version, " (build ", build_info::id, ')'); }

Failure current_failure() {
  using Type = Failure::Type;
  try {
    throw;
  } catch (const SettingError& error) {
    return {Type::setting, error.what()};
  } catch (const CompileError& error) {
    return {Type::compile, error.what()};
  } catch (const UnavailableError& error) {
    return {Type::unavailable, error.what()};
  } catch (const MissError& error) {
    return {Type::miss, error.what()};
  } catch (const DriverError& error) {
    return {Type::driver, error.what(), error.code()};
  } catch (const Declined& error) {
    return {Type::declined, error.what(), static_cast<int>(error.until())};
  } catch (const std::exception& error) {
    return {Type::other, error.what()};
  } catch (...) {
    return {Type::other, "an exception of an unknown type"};
  }
}

void rethrow(const Failure& failure) {
  switch (failure.type) {
    case Failure::Type::setting:
      throw SettingError(failure.message);
    case Failure::Type::compile:
      throw CompileError(failure.message);
    case Failure::Type::unavailable:
      throw UnavailableError(failure.message);
    case Failure::Type::miss:
      throw MissError(failure.message);
    case Failure::Type::driver:
      throw DriverError(failure.message, failure.code);
    case Failure::Type::declined:
      throw Declined(failure.message, static_cast<Declined::Until>(failure.code));
    default:
      throw Error(failure.message);
  }
}

}  // namespace protocol
}  // namespace hone
