#include "source/own_headers.hpp"

#include <algorithm>

#include "source/lexing.hpp"
#include "source/std_headers/embedded.hpp"
#include "source/std_headers/mentions.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr std::string_view embedded_folder = "hone/embedded/";

/// The real one holds the source itself. Its constant is named as MAKE_C_IDENTIFIER names it.
std::string embedded_header(std::string_view header) {
  header.remove_prefix(embedded_folder.size());
  std::string name(header.substr(0, header.rfind('.')));
  std::ranges::replace_if(
      name, [](char c) { return !is_word_character(c) || c == '$' || (c & 0x80) != 0; }, '_');
  return cat("#pragma once\n#include <hone/program.hpp>\n",
             "namespace hone::embedded { constexpr EmbeddedSource ", is_digit(name[0]) ? "_" : "",
             name, "{}; }\n");
}

}  // namespace

bool is_hones_own(std::string_view name) {
  return name.starts_with("hone/") &&
         (name.starts_with(embedded_folder) ||
          std::ranges::count(standard::embedded_files(), name, &standard::EmbeddedFile::path) != 0);
}

std::vector<SourceFile> own_headers_for(const Source& source) {
  standard::Mentions said;
  for (const SourceFile& file : source.files) {
    if (contains(file.text, "hone/")) {
      said.read(blank_comments(file.text));
    }
  }
  std::vector<SourceFile> headers;
  if (std::ranges::none_of(said.headers, is_hones_own)) {
    return headers;
  }
  for (const std::string& name : said.headers) {
    if (name.starts_with(embedded_folder)) {
      headers.push_back({name, embedded_header(name)});
    }
  }
  for (const auto& [name, text] : standard::embedded_files()) {
    if (name.starts_with("hone/")) {
      headers.push_back({std::string(name), std::string(text)});
    }
  }
  return headers;
}

}  // namespace hone
