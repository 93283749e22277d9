#pragma once

#include <limits>
#include <optional>

#include "hone/error.hpp"
#include "model/choice.hpp"
#include "model/codec.hpp"
#include "model/codec_checks.hpp"
#include "model/codec_tree.hpp"
#include "model/measurement.hpp"
#include "model/nvcc_unit.hpp"
#include "model/signature.hpp"
#include "model/source.hpp"
#include "model/usage.hpp"
#include "support/text.hpp"

// Lists all members of a struct, in order; leaving one out does not compile. The names given
// here and the values of enumerators are the stored format, so they never change. A member is bound
// by its place, and so may have another name.
#define HONE_FIELDS(Struct, ...)                            \
  template <>                                               \
  struct Fields<Struct> {                                   \
    static constexpr std::string_view names = #__VA_ARGS__; \
    static void apply(auto& whole, auto on_fields) {        \
      auto& [__VA_ARGS__] = whole;                          \
      on_fields(__VA_ARGS__);                               \
    }                                                       \
  }

#define HONE_CODEC(Struct)                    \
  template std::string encode(const Struct&); \
  template Struct decode<Struct>(std::string_view)

namespace hone {

template <class T>
struct Fields;

/// Whether its fields are stored among those of the struct that holds it.
template <class T>
inline constexpr bool is_spread = std::same_as<T, LaunchRule>;

using Alias = std::pair<std::string, std::string>;

HONE_FIELDS(Dim, x, y, z);
HONE_FIELDS(Extra, position, threads);
HONE_FIELDS(LaunchAttributes, is_cooperative, cluster_x, cluster_y, cluster_z);
HONE_FIELDS(Geometry, grid, block, shared_bytes, carveout, overlaps, extra, attributes, direction);
HONE_FIELDS(Tiling, block, tile, parameters);
HONE_FIELDS(LaunchRule, block, max_blocks, carveout, tiling, overlaps, direction);
HONE_FIELDS(Resources, registers, spill_bytes, stack_bytes, shared_bytes);
HONE_FIELDS(Trial, flags, status, time_us, spread_us, error, block, resources, occupancy, code,
            note);
HONE_FIELDS(Report, kernel, source, device, arch, problem, outcome, reason, tolerance, seconds,
            compiled, timed, baseline, winner, guard, general, trials, with_tolerance);
HONE_FIELDS(Accesses, synchronizes, loads_addresses, origins, written, addresses, read, updated,
            communicates, backward, signs);
HONE_FIELDS(StackFrame, function, bytes);
HONE_FIELDS(PointerPlace, position, offset);
HONE_FIELDS(PointerUse, place, is_written, is_backward);
HONE_FIELDS(Constant, variable, offset, size, is_whole, bits);
HONE_FIELDS(Traits, cooperates, has_atomics, uses_textures, uses_float, divides, takes_roots,
            quotient_becomes_integer, root_becomes_integer, limits_registers, max_threads,
            has_launch_bounds, min_blocks, max_registers, rough_quotient_becomes_integer, may_fuse,
            parameter_sizes, accesses, syncs_grid, has_clusters, cluster_blocks, unknown,
            required_block, block_uses, has_unbounded_stack, frames, globals_read, globals_written,
            uses_context, fusion, independence, pointers, has_precise_quotients, instructions,
            is_linked, launches_kernels, handles, has_other_handles, constants,
            has_narrow_accesses);
HONE_FIELDS(Global, name, symbol, size, written, escapes, starts_nonzero, is_managed);
HONE_FIELDS(GlobalValue, name, bytes);
HONE_FIELDS(SlowCompile, seconds, ptx, arch);
HONE_FIELDS(Build, image, is_ptx, symbol, code, module, resources, traits, globals, slow);
HONE_FIELDS(Fold, position, size, bits, offset);
HONE_FIELDS(NoAlias, first, second);
HONE_FIELDS(PointerGuard, aligned, read, written, backward, signs);
HONE_FIELDS(Guard, values, apart, aligned, block, grid, members, pointers, constants);
HONE_FIELDS(CompiledVariant, build, launch, parameters, guard, recipe);
HONE_FIELDS(Specialisation, pick, report, packed_trials);
HONE_FIELDS(Choice, report, general, specialisations, baseline, cut_by_budget_ms, created,
            gains_nothing_without, packed_trials, key_parts, generation, packed_origin);
HONE_FIELDS(Untuned, choice, conditions, is_inherent);
HONE_FIELDS(Wrapper, parameters, folds, restricted, aligned, max_threads, min_blocks, max_registers,
            spills_to_shared);
HONE_FIELDS(Member, offset, type);
HONE_FIELDS(Type, kind, name, size, target, target_is_const, members);
HONE_FIELDS(Named, name, type);
HONE_FIELDS(Run, offset, count, kind, size, target);
HONE_FIELDS(Fallback, reason, headers);
HONE_FIELDS(ProbeResult, symbol, arguments);
HONE_FIELDS(Signature, types, parameters, globals, fallback, source, ambiguity, probe);
HONE_FIELDS(SourceFile, path, text);
HONE_FIELDS(Alias, first, second);
HONE_FIELDS(NvccKernel, ptx, symbol, arch, variables, name, options, from_source, text_hash);
HONE_FIELDS(Source, files, aliases, toolkit_dirs, hash, needs_nvcc, nvcc, linked);
HONE_FIELDS(NvccUnit, kernels, source);
HONE_FIELDS(IndexedKernel, symbol, arch, hash, parameter_sizes, variables, obstacle);
HONE_FIELDS(UnitIndex, path, kernels, key, directory, embedded);
HONE_FIELDS(PassStep, name, arguments);
HONE_FIELDS(Recipe, kernel, options, macros, wrapper, passes, probe);
HONE_FIELDS(Toolchain, version, path, identity, archs, include_dirs, nvcc, nvcc_identity);
HONE_FIELDS(Measurement, status, times_us, error, note);
HONE_FIELDS(Reference, inconclusive, unstable, times_us, uniform, hides_fusion);
HONE_FIELDS(OutputCheck, tolerance, may_flush, folded, runs, is_final, constants);
HONE_FIELDS(KernelUsage, key, kernel, source, device, problem, launches, gpu_seconds,
            tuning_seconds, saved_seconds, flags, reason, speed_up, with_tolerance, winner,
            comparison, baseline_us, winner_us, alone_us, retry_at_seconds, compared_routes,
            has_several_turns, claim_seconds, verdict_at, last_run);
HONE_FIELDS(ProgramUsage, path, runs, last_run, kernels, recent_seconds);
HONE_FIELDS(RecordedTrial, identity, check, later_us);
HONE_FIELDS(SearchRecord, reference, trials, has_met_other_problem, was_unaffordable);

namespace codec {

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;
// CBOR's text must be UTF-8, which sources and paths need not be. So text is stored as bytes too.
template <class T>
concept ByteString = std::same_as<T, Bytes> || std::same_as<T, std::string>;

inline std::vector<std::string> field_names(std::string_view list) {
  std::vector<std::string> names;
  for (const std::string_view name : split(list, ',')) {
    names.emplace_back(trim(name));
  }
  return names;
}

template <class T>
void each_field(T& value, auto visit) {
  using Listed = Fields<std::remove_const_t<T>>;
  // Never destroyed, since records are still read while the process exits.
  static const auto& names = *new std::vector(field_names(Listed::names));
  std::size_t next = 0;
  const auto step = [&]<class Field>(const std::string& name, Field& field) {
    if constexpr (is_spread<std::remove_const_t<Field>>) {
      each_field(field, visit);
    } else {
      visit(name, field);
    }
  };
  Listed::apply(value, [&](auto&... field) { (step(names[next++], field), ...); });
}

template <class T>
void pack(Node& node, const T& value) {
  if constexpr (std::same_as<T, bool>) {
    put(node, value);
  } else if constexpr (std::is_enum_v<T>) {
    pack(node, static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (std::integral<T>) {
    put(node, std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{value});
  } else if constexpr (std::floating_point<T>) {
    put(node, double{value});
  } else if constexpr (ByteString<T>) {
    put_bytes(node, value.data(), value.size());
  } else if constexpr (Optional<T>) {
    if (value) {
      pack(node, *value);
    }
  } else if constexpr (List<T>) {
    start_list(node);
    for (const auto& element : value) {
      pack(add_element(node), element);
    }
  } else {
    start_map(node);
    each_field(value,
               [&](const std::string& name, auto& field) { pack(add_member(node, name), field); });
  }
}

template <class T>
void unpack(const Node& node, T& value) {
  if constexpr (std::same_as<T, bool>) {
    value = get_bool(node);
  } else if constexpr (std::is_enum_v<T>) {
    std::underlying_type_t<T> number{};
    unpack(node, number);
    value = static_cast<T>(number);
  } else if constexpr (std::integral<T>) {
    using Limits = std::numeric_limits<T>;
    value = static_cast<T>(get_integer(node, Limits::min(), Limits::max()));
  } else if constexpr (std::floating_point<T>) {
    value = static_cast<T>(get_real(node));
  } else if constexpr (ByteString<T>) {
    const auto bytes = get_bytes(node);
    const auto* const first = reinterpret_cast<const typename T::value_type*>(bytes.data());
    value.assign(first, first + bytes.size());
  } else if constexpr (Optional<T>) {
    if (!is_null(node)) {
      unpack(node, value.emplace());
    }
  } else if constexpr (List<T>) {
    value.clear();
    for (std::size_t i = 0; i < count_elements(node); ++i) {
      unpack(get_element(node, i), value.emplace_back());
    }
  } else {
    each_field(value, [&](const std::string& name, auto& field) {
      if (const Node* member = find_member(node, name)) {
        unpack(*member, field);
      }
    });
  }
  if constexpr (requires { codec::check(value); }) {
    codec::check(value);
  }
}

}  // namespace codec

template <class T>
std::string encode(const T& value) {
  const codec::Tree tree = codec::new_tree();
  codec::pack(*tree, value);
  return codec::to_cbor(*tree);
}

template <class T>
T decode(std::string_view data) {
  T value{};
  codec::unpack(*codec::from_cbor(data), value);
  return value;
}

}  // namespace hone
