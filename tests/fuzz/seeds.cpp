#include "fuzz/seeds.hpp"

#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone::fuzz {

Texts words_in(std::string_view text) {
  const auto words = split(text, ' ');
  return {words.begin(), words.end()};
}

std::string as_utf16(std::string_view text) {
  std::string wide = "\xff\xfe";
  for (const char c : text) {
    wide += {c, '\0'};
  }
  return wide;
}

Texts files_like(const std::string& pattern) {
  Texts texts;
  for (const std::string& path : find_paths(cat(HONE_SOURCE_DIR, '/', pattern))) {
    texts.push_back(read_file(path).value());
  }
  require(!texts.empty(), "the checkout has the seeds");
  return texts;
}

Build sample_build() {
  return {.image = {1, 2, 3},
          .symbol = "_Z1kPfi",
          .code = "c0de",
          .resources = {.registers = 32},
          .traits = {.parameter_sizes = {8, 4}},
          .globals = {{.name = "taps", .symbol = "taps", .size = 16}}};
}

Choice sample_choice() {
  const Trial plain{.flags = "-ftz=false", .status = Status::ok, .time_us = 2.5};
  const Trial fast{.flags = "-ftz=true", .status = Status::ok, .time_us = 1.1, .error = 2e-8};
  Choice choice{.created = 1'700'000'000};
  choice.report = {.kernel = "k",
                   .outcome = Outcome::tuned,
                   .baseline = plain,
                   .winner = fast,
                   .trials = {plain, fast}};
  choice.general = {.build = sample_build(),
                    .parameters = {{"TILE", "8"}},
                    .guard = {.values = {{1, 4, 256}}, .no_alias = {{0, 1}}}};
  return choice;
}

Signature sample_signature() {
  using enum TypeKind;
  return {.types = {{},
                    {.kind = floating, .name = "float", .size = 4},
                    {.kind = record, .name = "float[3]", .size = 12, .target = 1},
                    {.kind = record, .name = "Node", .size = 24, .members = {{0, 2}, {16, 4}}},
                    {.kind = pointer, .name = "Node*", .size = 8, .target = 3},
                    {.kind = record, .name = "Node[4]", .size = 96, .target = 3}},
          .parameters = {{"list", 4}, {"scale", 1}},
          .globals = {{"nodes", 5}}};
}

Texts cbor_words() {
  const std::string ones(8, '\xff');
  return {"\x1b" + ones, "\x3b" + ones, "\x5b" + ones,
          "\x9b" + ones, "\xbb" + ones, "\xfb\x7e" + ones.substr(1),
          "\x18\xff",    "\x81",        "\x9f",
          "\x7f",        "\xa0",        "\xf5",
          "\xf6"};
}

}  // namespace hone::fuzz
