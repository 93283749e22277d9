// hone-embed FILE NAME HEADER DEPFILE [OPTIONS]
//
// What the CMake function hone_embed runs. It gathers a source as Program::from_file does, and
// writes it to a header as hone::embedded::NAME. The file OPTIONS is for options_in().
#include <filesystem>
#include <iostream>

#include "hone/error.hpp"
#include "model/codec.hpp"
#include "source/gather.hpp"
#include "source/known_headers.hpp"
#include "source/lexing.hpp"
#include "support/io/files.hpp"
#include "support/io/output_file.hpp"
#include "support/text.hpp"
#include "tools/embed/target_options.hpp"

namespace hone {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view header_mark = "// Made by hone_embed.";

std::string as_make_reads(const std::string& path) {
  std::string text;
  for (const char c : path) {
    text += cat(c == ' ' || c == '#' ? "\\" : c == '$' ? "$" : "", c);
  }
  return text;
}

std::string as_numbers(std::string_view data) {
  std::string numbers;
  for (std::size_t i = 0; i < data.size(); ++i) {
    numbers += cat(i % 24 == 0 ? "\n" : "", static_cast<unsigned char>(data[i]), ',');
  }
  return numbers;
}

std::string header_text(const std::string& name, const std::string& data,
                        const std::vector<std::string>& options) {
  return cat(header_mark, "\n#pragma once\n\n#include <hone/program.hpp>\n\n",
             "// NOLINTBEGIN\nnamespace hone::embedded {\n", "constexpr unsigned char ", name,
             "_bytes[] = {", as_numbers(data), "\n};\n", "constexpr EmbeddedSource ", name, '{',
             name, "_bytes, ", data.size(), ", R\"hone(", join(options, "\n"),
             ")hone\"};\n}\n// NOLINTEND\n");
}

/// Only a warning, since an #if may leave the line out, and the header may be the toolkit's.
void warn_of_missing_headers(const SourceFile& file) {
  const std::string text = blank_comments(file.text);
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view token = header_token(directive(line, "include").value_or(""));
    if (token.starts_with('"') && !token.starts_with("\"hone-header-") &&
        !token.starts_with("\"cuda") && !is_system_header(token.substr(1, token.size() - 2))) {
      std::cerr << file.path << ": warning: hone_embed did not find " << token
                << ". Unless it is CUDA's own, add its directory to INCLUDE_DIRS\n";
    }
  }
}

void embed(const std::vector<std::string>& words) {
  const std::string& path = words[0];
  std::string rule = as_make_reads(words[2]) + ':';
  const auto is_header = [](std::string_view start) { return start.starts_with(header_mark); };
  // A build tree that was moved has rules for the headers' old paths.
  const auto is_rule = [target = rule](std::string_view start) {
    return start.starts_with(target) ||
           matches_glob("/*/hone/embedded/*.hpp:*", start.substr(0, start.find('\n')));
  };
  const OutputFile header(words[2], {"a header of hone_embed", is_header});
  const OutputFile depfile(words[3], {"a depfile of hone_embed", is_rule});
  const auto options = options_in(words.size() > 4 ? origin_of_file(words[4]).text : "");
  Source source = gather_source(origin_of_file(path), options);
  // The program is to carry no path of the machine that built it.
  source.toolkit_dirs.clear();
  for (SourceFile& file : source.files) {
    warn_of_missing_headers(file);
    if (is_file(file.path)) {
      rule += ' ' + as_make_reads(fs::absolute(file.path));
      const fs::path near = fs::path(file.path).lexically_proximate(fs::path(path).parent_path());
      file.path = *near.begin() == ".." ? near.filename() : near;
    }
  }
  depfile.write(rule + '\n');
  header.write(header_text(words[1], encode(source), options_to_carry(options, source)));
}

}  // namespace
}  // namespace hone

int main(int argc, char** argv) {
  if (argc < 5) {
    std::cerr << "This is what the CMake function hone_embed runs.\n";
    return 2;
  }
  try {
    hone::embed({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "hone_embed: " << error.what() << '\n';
    return 1;
  }
}
