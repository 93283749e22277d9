#include "team/messages.hpp"

#include "worker/failure_fields.hpp"

namespace hone {

HONE_FIELDS(team::Passing, bits, has_reach, begin, end);
HONE_FIELDS(team::Arrival, rank, group, key, threads, has_choice, agreement, cores, jobs, gpu,
            reaches_indirectly, arguments, model, group_parts);
HONE_FIELDS(team::Release, failure, warning);
HONE_FIELDS(team::Lead, members);
HONE_FIELDS(team::Led, failure);
HONE_FIELDS(team::Compile, ticket, recipe);
HONE_FIELDS(team::Compiled, ticket, build, failure, is_unavailable);
HONE_FIELDS(team::Claim, wait_seconds);
HONE_FIELDS(team::Claimed, has_turn);
HONE_FIELDS(team::Open, baseline);
HONE_FIELDS(team::Opened, reference, declined, is_lasting, is_inherent);
HONE_FIELDS(team::Try, variant, enough_us, check);
HONE_FIELDS(team::Tried, measurement, declined);
HONE_FIELDS(team::Offer, choice);
HONE_FIELDS(team::Fit, route);
HONE_FIELDS(team::Settle, agreement, key, is_inherent);
HONE_FIELDS(team::Describe, signature);

namespace team {
namespace {

template <class T>
constexpr bool is_variant = false;
template <class... Ts>
constexpr bool is_variant<std::variant<Ts...>> = true;

/// A byte for the alternative that each variant holds, and then its fields.
template <class T>
std::string write(const T& value) {
  if constexpr (is_variant<T>) {
    return static_cast<char>(value.index()) +
           std::visit([](const auto& held) { return write(held); }, value);
  } else if constexpr (std::is_empty_v<T>) {
    return {};
  } else {
    return encode(value);
  }
}

template <class T, std::size_t Index = 0>
T read(std::string_view bytes) {
  if constexpr (std::is_empty_v<T>) {
    return {};
  } else if constexpr (!is_variant<T>) {
    return decode<T>(bytes);
  } else if constexpr (Index == std::variant_size_v<T>) {
    throw Error("another rank has sent what this hone does not know");
  } else if (bytes.starts_with(static_cast<char>(Index))) {
    return T(std::in_place_index<Index>,
             read<std::variant_alternative_t<Index, T>>(bytes.substr(1)));
  } else {
    return read<T, Index + 1>(bytes);
  }
}

}  // namespace

std::string to_bytes(const Message& message) { return write(message); }

Message from_bytes(std::string_view bytes) { return read<Message>(bytes); }

}  // namespace team
}  // namespace hone
