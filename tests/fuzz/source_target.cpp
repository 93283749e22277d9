// The input is a main file and up to two headers, with a form feed between.
#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include "fuzz/seeds.hpp"
#include "hone/error.hpp"
#include "source/gather.hpp"
#include "source/heavy_headers.hpp"
#include "source/host_code/host_code.hpp"
#include "source/lexing.hpp"
#include "source/std_headers/standard_headers.hpp"
#include "support/text.hpp"

namespace hone::fuzz {
namespace {

// No relative name leads anywhere from here, so only the given headers can be found.
constexpr std::array paths{"/dev/null/main.cu", "/dev/null/a.h", "/dev/null/inc/b.h"};

std::size_t lines_in(std::string_view text) { return std::ranges::count(text, '\n'); }

void check_lexing(const std::string& text, const std::string& clean) {
  require(text.ends_with('\n') && !contains(text, "\r") && text.find('\0') == std::string::npos,
          "normal text has plain newlines and no zero byte");
  require(std::ranges::equal(text, clean, [](char was, char is) { return is == was || is == ' '; }),
          "blanking only turns characters into spaces");
  for (const std::string& name : declared_kernels(text)) {
    require(!name.empty() && contains(clean, name), "a kernel's name is a word of the code");
  }
}

void check_tokens(const std::string& text, std::string_view clean, const Tokens& tokens) {
  require(tokens.refusal.empty() || tokens.code.empty(), "a refused text has no code");
  std::size_t at = 0;
  std::size_t line = 1;
  const bool is_renumbered = contains(clean, "line");
  for (std::size_t i = 0; i < tokens.code.size(); ++i) {
    const Token& token = tokens.code[i];
    require(token.at >= at && clean.substr(token.at).starts_with(token.text),
            "tokens are pieces of the text, in order");
    line += lines_in(std::string_view(text).substr(at, token.at - at));
    at = token.at;
    require(is_renumbered || token.line == line, "a token knows its line");
    const bool opens = token.text == "(" || token.text == "[" || token.text == "{";
    require(opens ? token.last > i && token.last < tokens.code.size() : token.last == i,
            "a bracket is closed by a later token");
  }
}

void check_declarations(const std::string& text, const Tokens& tokens) {
  const auto found = scan_declarations(tokens.code, classify_macros(tokens.macros));
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Declaration& one = found[i];
    require(one.begin < one.end && one.end <= text.size(), "a declaration lies in the text");
    require(one.body == 0 || (one.begin <= one.body && one.body < one.end),
            "a body lies in its declaration");
    require(!one.owner || *one.owner < i, "a class comes before its members");
  }
}

/// Errors such as NVRTC gives, on lines that depend on nothing but the source.
std::string errors_in(const Source& source, std::minstd_rand& random) {
  constexpr std::array messages{
      "identifier \"x\" is undefined", "a host variable cannot be directly read",
      "A function without execution space annotations is not allowed in JIT mode"};
  std::string log;
  for (int i = 0; i < 8; ++i) {
    const SourceFile& file = source.files[random() % source.files.size()];
    const std::size_t line = 1 + random() % (lines_in(file.text) + 1);
    log += cat(file.path, '(', line, "): error: ", messages[random() % messages.size()], '\n');
  }
  return log;
}

void check_reduction(const std::string& text, const std::string& reduced) {
  require(lines_in(reduced) == lines_in(text), "leaving host code out keeps the lines");
  const std::string clean = blank_comments(text);
  std::size_t at = 0;
  for (const auto& [begin, end] : tokenize(text, clean).directives) {
    at = reduced.find(text.substr(begin, end - begin), at);
    require(at != std::string::npos, "leaving host code out keeps the directives");
    at += end - begin;
  }
}

void check_host_code(const Source& source) {
  HostCode host_code(source, {"-DHD=__host__ __device__"});
  std::minstd_rand random(source.files.front().text.size());
  Texts texts = host_code.texts();
  for (int round = 0; round < 3; ++round) {
    const std::string log = errors_in(source, random);
    const bool has_changed = host_code.learn(log);
    require(host_code.explain(log).starts_with(log), "an explanation starts with the errors");
    const Texts before = std::exchange(texts, host_code.texts());
    require(has_changed || texts == before, "where nothing is learnt, nothing changes");
  }
  for (std::size_t i = 0; i < texts.size(); ++i) {
    check_reduction(source.files[i].text, texts[i]);
  }
}

void check_headers(const Source& source) {
  for (const auto& [name, text] : standard_headers(source, {}).headers) {
    require(!name.empty(), "a standard header has a name");
  }
  const std::string leading = find_heavy_headers(source).leading.value_or("");
  for (const std::string_view line : split(leading, '\n')) {
    require(line.empty() || directive(line, "include"), "only #include lines are put first");
  }
}

bool check_source(std::string_view input) {
  const auto parts = split(input, '\f');
  SourceOrigin origin{.path = paths[0], .text = std::string(parts[0]), .is_file = true};
  std::map<std::string, std::size_t> lines;
  for (std::size_t i = 0; i < std::min(parts.size(), paths.size()); ++i) {
    const auto text = unless_refused<CompileError>([&] { return normalize_text(parts[i], ""); });
    if (!text) {
      return false;
    }
    const std::string clean = blank_comments(*text);
    check_lexing(*text, clean);
    const Tokens tokens = tokenize(*text, clean);
    check_tokens(*text, clean, tokens);
    check_declarations(*text, tokens);
    if (contains(clean, "\"/")) {
      return false;  // an absolute name could be a file of this machine
    }
    lines[paths[i]] = lines_in(*text);
    if (i != 0) {
      origin.headers[paths[i]] = parts[i];
    }
  }
  const Source source = gather_source(origin, {});
  require(source.files.size() <= lines.size() + source.aliases.size(), "no header is read twice");
  for (const SourceFile& file : source.files) {
    require(!lines.contains(file.path) || lines[file.path] == lines_in(file.text),
            "gathering keeps the lines");
  }
  check_host_code(source);
  check_headers(source);
  return true;
}

Texts source_seeds() {
  Texts texts = files_like("tests/sources/files/*.cu");
  texts.push_back(
      "#include <cub/cub.cuh>\n#include \"a.h\"\n#define B \"inc/b.h\"\n#include B\n"
      "#if __has_include(\"a.h\")\n__global__ void k(A a) { a.f(); }\n#endif\n\f"
      "#pragma once\n#include \"inc/b.h\"\nstruct A : C { A() {} A(int); HD int f(); ~A(); };\n"
      "A::A(int n) : C{n} {}\n\f#include \"../a.h\"\nstruct C { std::size_t n; };\n");
  texts.push_back(
      "namespace n { template <class T, int N = (1 > 2)> constexpr T f(T t) { return t; }\n"
      "#if 0\n{\n#else\nextern \"C\" { const char* s = R\"x(})x\"; }\n#endif\n"
      "using V = decltype(f(1'0)); enum class E : int { a }; bool operator<(V, V); } // \\\n}\n");
  texts.push_back(as_utf16("__global__ void __launch_bounds__(64) k() {}\r\nint main() {}\r\n"));
  return texts;
}

}  // namespace

Target source_target() {
  Texts words = words_in(
      "__global__ __device__ __constant__ __attribute__(()) struct class union enum namespace "
      "template<> template typedef using friend virtual static const constexpr operator extern "
      "static_assert decltype public: =default; :: -> () {} [] [[ ]] < > ; , ~ /* */ // \\\n R\"( "
      ")\" ' \n#if \n#else\n \n#elif \n#endif\n \n#define \n#include __has_include( \"a.h\" "
      "<cmath> std:: hone-header-1 \f \r");
  return {"source", check_source, source_seeds, std::move(words)};
}

}  // namespace hone::fuzz
