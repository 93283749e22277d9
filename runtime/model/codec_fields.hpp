#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <tuple>

#include "hone/error.hpp"
#include "model/choice.hpp"
#include "model/codec.hpp"
#include "model/codec_checks.hpp"
#include "model/measurement.hpp"
#include "model/signature.hpp"
#include "model/source.hpp"
#include "support/text.hpp"

// Lists all members of a struct, in order; leaving one out does not compile. The names given
// here and the values of enumerators are the stored format, so they never change. A member is bound
// by its place, and so may have another name.
#define HONE_FIELDS(Struct, ...)                            \
  template <>                                               \
  struct Fields<Struct> {                                   \
    static constexpr std::string_view names = #__VA_ARGS__; \
    static auto of(auto& whole) {                           \
      auto& [__VA_ARGS__] = whole;                          \
      return std::tie(__VA_ARGS__);                         \
    }                                                       \
  }

#define HONE_CODEC(Struct)                    \
  template std::string encode(const Struct&); \
  template Struct decode<Struct>(std::string_view)

namespace hone {

template <class T>
struct Fields;

using Alias = std::pair<std::string, std::string>;

HONE_FIELDS(Dim, x, y, z);
HONE_FIELDS(Geometry, grid, block, shared_bytes, carveout);
HONE_FIELDS(Resources, registers, spill_bytes, stack_bytes, shared_bytes);
HONE_FIELDS(Trial, flags, status, time_us, spread_us, error, block, resources, occupancy, code,
            note);
HONE_FIELDS(Report, kernel, source, device, arch, problem, outcome, reason, tolerance, seconds,
            compiled, timed, baseline, winner, guard, general, trials, with_tolerance);
HONE_FIELDS(Accesses, synchronizes, loads_addresses, origins, written, addresses, read, updated,
            communicates);
HONE_FIELDS(StackFrame, function, bytes);
HONE_FIELDS(Traits, cooperates, has_atomics, uses_textures, uses_float, divides, takes_roots,
            quotient_becomes_integer, root_becomes_integer, limits_registers, max_threads,
            has_launch_bounds, min_blocks, max_registers, rough_quotient_becomes_integer, may_fuse,
            parameter_sizes, accesses, syncs_grid, has_clusters, cluster_blocks, unknown,
            required_block, block_uses, has_unbounded_stack, frames, globals_read, globals_written,
            uses_context, fusion);
HONE_FIELDS(Global, name, symbol, size, written, escapes, starts_nonzero, is_managed);
HONE_FIELDS(GlobalValue, name, bytes);
HONE_FIELDS(Build, image, is_ptx, symbol, code, module, resources, traits, globals);
HONE_FIELDS(Fold, position, size, bits);
HONE_FIELDS(NoAlias, first, second);
HONE_FIELDS(Guard, values, apart, aligned);
HONE_FIELDS(CompiledVariant, build, block, max_blocks, carveout, parameters, guard);
HONE_FIELDS(Specialisation, pick, report, packed_trials);
HONE_FIELDS(Choice, report, general, specialisations, baseline, cut_by_budget_ms, created,
            gains_nothing_without, packed_trials, key_parts, generation);
HONE_FIELDS(Untuned, choice, conditions, is_inherent);
HONE_FIELDS(Wrapper, parameters, folds, restricted, aligned, max_threads, min_blocks, max_registers,
            spills_to_shared);
HONE_FIELDS(Member, offset, type);
HONE_FIELDS(Type, kind, name, size, target, target_is_const, members);
HONE_FIELDS(Named, name, type);
HONE_FIELDS(Run, offset, count, kind, size, target);
HONE_FIELDS(Fallback, reason, headers);
HONE_FIELDS(Signature, types, parameters, globals, fallback, source);
HONE_FIELDS(SourceFile, path, text);
HONE_FIELDS(Alias, first, second);
HONE_FIELDS(Source, files, aliases, toolkit_dirs, hash, needs_nvcc);
HONE_FIELDS(PassStep, name, arguments);
HONE_FIELDS(Recipe, kernel, options, macros, wrapper, passes);
HONE_FIELDS(Toolchain, version, path, identity, archs, include_dirs, nvcc, nvcc_identity);
HONE_FIELDS(Measurement, status, times_us, error, note);
HONE_FIELDS(Reference, inconclusive, unstable, times_us, uniform, hides_fusion);
HONE_FIELDS(OutputCheck, tolerance, may_flush, folded);

namespace codec {

using Json = nlohmann::json;

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;
template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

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
  std::apply([&](auto&... field) { (visit(names[next++], field), ...); }, Listed::of(value));
}

template <class T>
Json pack(const T& value) {
  if constexpr (Number<T>) {
    return value;
  } else if constexpr (std::same_as<T, Bytes>) {
    return Json::binary(value);
  } else if constexpr (std::same_as<T, std::string>) {
    // CBOR's text must be UTF-8, which sources and paths need not be.
    return Json::binary(copy_bytes(value.data(), value.size()));
  } else if constexpr (Optional<T>) {
    return value ? pack(*value) : Json();
  } else if constexpr (List<T>) {
    Json list = Json::array();
    for (const auto& element : value) {
      list.push_back(pack(element));
    }
    return list;
  } else {
    Json object = Json::object();
    each_field(value, [&](const std::string& name, auto& field) { object[name] = pack(field); });
    return object;
  }
}

template <class T>
void unpack(const Json& json, T& value) {
  if constexpr (Number<T>) {
    // To convert a real that is out of an integer's range is undefined.
    if (json.is_number_float() && !std::is_floating_point_v<T>) {
      refuse("an integer is not whole");
    }
    json.get_to(value);
    if (!std::is_floating_point_v<T> && json != Json(value)) {
      refuse("an integer is out of range");
    }
  } else if constexpr (std::same_as<T, Bytes> || std::same_as<T, std::string>) {
    value.assign(json.get_binary().begin(), json.get_binary().end());
  } else if constexpr (Optional<T>) {
    if (!json.is_null()) {
      unpack(json, value.emplace());
    }
  } else if constexpr (List<T>) {
    value.clear();
    for (const Json& element : json.get_ref<const Json::array_t&>()) {
      unpack(element, value.emplace_back());
    }
  } else {
    const auto& object = json.get_ref<const Json::object_t&>();
    each_field(value, [&](const std::string& name, auto& field) {
      if (const auto found = object.find(name); found != object.end()) {
        unpack(found->second, field);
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
  std::string data;
  codec::Json::to_cbor(codec::pack(value), data);
  return data;
}

template <class T>
T decode(std::string_view data) {
  codec::check_outline(data);
  try {
    T value{};
    codec::unpack(codec::Json::from_cbor(data.begin(), data.end()), value);
    return value;
  } catch (const codec::Json::exception& error) {
    codec::refuse(error.what());
  }
}

}  // namespace hone
