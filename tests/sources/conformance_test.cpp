#include <gmock/gmock.h>

#include <cstdlib>
#include <regex>

#include "common/environment.hpp"
#include "compile/device_code.hpp"
#include "compile/nvcc.hpp"
#include "ptx/fixture.hpp"
#include "ptx/parser.hpp"
#include "source/std_headers/catalogue.hpp"
#include "source/std_headers/mentions.hpp"
#include "support/text.hpp"

// What hone's headers declare is put to NVRTC and to nvcc alike, and the two answers must be equal.
namespace hone::test {
namespace {

class AsWithNvcc : public testing::Test {
 protected:
  void SetUp() override {
    if (with_nvcc().toolchain.nvcc.empty()) {
      GTEST_SKIP() << "there is no nvcc";
    }
  }

  /// A type shows in the symbol of a kernel.
  void ask_type(const std::string& type) {
    text += cat("template __global__ void type<", questions_.size(), ", ", type, ">();\n");
    questions_.push_back(type);
  }

  /// A value shows in the bits of a variable.
  void ask_value(const std::string& value) {
    text += cat("__device__ auto value_", questions_.size(), "_ = ", value, ";\n");
    questions_.push_back(value);
    ask_type("decltype(" + value + ")");
  }

  void expect_same_answers(std::size_t fewest) const {
    const Source source = text_source(text);
    const Recipe recipe{.options = {"--std=c++17", "--expt-relaxed-constexpr"}};
    const auto ours = answers(compile_device_code(nvrtc(), source, recipe, "compute_80").compiled);
    const auto theirs = answers(invoke_nvcc(with_nvcc(), source, recipe, "compute_80"));
    EXPECT_GE(theirs.size(), fewest);
    for (std::size_t i = 0; i < questions_.size() && !ours.empty(); ++i) {
      const auto answer = [&](const auto& all) { return all.contains(i) ? all.at(i) : "nothing"; };
      EXPECT_EQ(answer(ours), answer(theirs)) << questions_[i];
    }
  }

  std::string text = "template <int, class> __global__ void type() {}\n";

 private:
  static std::map<std::size_t, std::string> answers(const Compiled& compiled) {
    EXPECT_TRUE(compiled.ok) << compiled.log;
    const ptx::Module module = ptx::parse(compiled.ok ? compiled.ptx : "");
    std::map<std::size_t, std::string> found;
    for (const ptx::Function* entry : ptx::each<ptx::Function>(module.items)) {
      if (entry->name.starts_with("_Z4typeILi")) {
        found[std::stoul(entry->name.substr(10))] = entry->name;
      }
    }
    for (const ptx::Declaration* variable : ptx::each<ptx::Declaration>(module.items)) {
      if (variable->name.starts_with("value_")) {
        found[std::stoul(variable->name.substr(6))] =
            variable->initializer ? variable->initializer->text : "0";
      }
    }
    return found;
  }

  std::vector<std::string> questions_;
};

/// The output of nvcc's host compiler for a text that it only preprocesses.
std::string preprocessed(const std::string& text, const std::string& option) {
  const TempDir directory;
  const std::string output = directory.path() / "output";
  const std::string command = cat("c++ -std=c++17 -w -E -P ", option, " -x c++ ",
                                  directory.write("input", text), " -o ", output);
  EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)
  return read_text(output);
}

class MacrosAsWithNvcc : public AsWithNvcc, public testing::WithParamInterface<const char*> {};

TEST_P(MacrosAsWithNvcc, AreDefinedAndHaveTheSameValues) {
  // With no include, those of the headers that nvcc includes by itself.
  const bool includes = *GetParam() != '\0';
  std::string headers;
  for (const std::string_view name : standard::names_in(
           includes ? GetParam() : "climits cmath cstddef cstdio cstdlib cstring ctime cctype")) {
    headers += cat("#include <", name, ">\n");
  }
  std::string names = headers + "@@\n";
  const std::string definitions = preprocessed(headers, "-dM");
  const std::regex ordinary(
      "#define ([A-Za-z]\\w*|__(SIZEOF|U?INT\\d+|FLT|DBL|WCHAR)_[A-Z_]{2,}__) .*");
  for (const std::string_view line : split(definitions, '\n')) {
    if (std::cmatch match; std::regex_match(line.begin(), line.end(), match, ordinary)) {
      names += cat("\"", match.str(1), "\" ", match.str(1), '\n');
    }
  }
  text += includes ? headers : "";
  const std::string expansions = preprocessed(names, "");
  // The GPU has no type that is wider than a double.
  const std::regex number(
      R"re("(\w+)" (?:[-+*<|&~() ]|0x[0-9a-f]+[UL]*\b|\d+[UL]*\b|\d+\.\d+(?:e[-+]\d+)?[fF]?\b)+)re");
  for (const std::string_view line :
       split(std::string_view(expansions).substr(expansions.find("@@") + 3), '\n')) {
    if (!line.starts_with('"')) {
      continue;
    }
    const std::string name(line.substr(1, line.find('"', 1) - 1));
    text += cat("#ifdef ", name, '\n');
    ask_type(cat("void /* ", name, " */"));
    if (std::regex_match(line.begin(), line.end(), number)) {
      ask_value(name);
    }
    text += "#endif\n";
  }
  expect_same_answers(500);
}

INSTANTIATE_TEST_SUITE_P(
    Headers, MacrosAsWithNvcc,
    testing::Values("", "cfloat cinttypes cerrno cfenv clocale csignal cwchar",
                    "float.h stdint.h errno.h fenv.h signal.h wchar.h fcntl.h unistd.h"),
    [](const auto& each) { return std::to_string(each.index); });

TEST_F(AsWithNvcc, TypesAreTheSame) {
  for (const standard::CHeader& header : standard::c_headers()) {
    for (const std::string_view name : standard::names_in(header.names)) {
      text += cat("#include <", name, ">\n");
    }
    for (const standard::Declaration& type : header.types) {
      ask_type(cat(type.name, '*'));
    }
  }
  for (const char* type :
       {"size_t", "ptrdiff_t", "clock_t", "decltype(sizeof 0)", "decltype(L'a' + 0)"}) {
    ask_type(type);
  }
  expect_same_answers(50);
}

TEST_F(AsWithNvcc, TraitsGiveTheSameAnswers) {
  text += R"(
      #include <functional>
      #include <limits>
      #include <type_traits>
      enum Plain { none, some }; enum Negative { below = -1, above }; enum Empty {};
      enum High { high = 0x80000000 }; enum Huge { huge = 0x100000000 };
      enum Deep { deep = -0x100000000 }; enum Stated : int { stated }; enum class Scoped { scoped };
      enum class Byte : char { byte }; enum Long : long long { far }; enum Flag : bool { off };
      struct Bare {}; struct Pod { int a; float b; }; struct Derived : Pod { int c; };
      struct Virtual { __host__ __device__ virtual void f() {} }; union Either { int a; float b; };
  )";
  const auto enumerations =
      standard::names_in("Plain Negative Empty High Huge Deep Stated Scoped Byte Long");
  const std::vector<std::string_view> integers{
      "char", "signed char",        "unsigned short", "int",      "unsigned",
      "long", "unsigned long long", "wchar_t",        "char16_t", "const int"};
  std::vector<std::string_view> types{"bool",   "float",    "double",       "void",
                                      "int*",   "int&",     "int[3]",       "int&&",
                                      "Bare",   "Pod",      "Derived",      "Virtual",
                                      "Either", "int(int)", "volatile Pod", "decltype(nullptr)"};
  types.insert(types.end(), integers.begin(), integers.end());
  types.insert(types.end(), {"Plain", "Scoped"});
  const auto ask_each = [&](const char* traits, const auto& of, const char* member) {
    for (const std::string_view trait : standard::names_in(traits)) {
      for (const std::string_view type : of) {
        const std::string question = cat("std::", trait, '<', type, ">::", member);
        ask_type(member == std::string_view("type") ? question : cat("char[1 + ", question, ']'));
      }
    }
  };
  ask_each(R"(extent is_arithmetic is_array is_class is_const is_copy_constructible is_empty is_enum
      is_default_constructible is_floating_point is_function is_fundamental is_integral is_pointer
      is_lvalue_reference is_pod is_reference is_rvalue_reference is_scalar is_signed is_trivial
      is_standard_layout is_trivially_copyable is_trivially_destructible is_union is_unsigned is_void
      is_volatile rank)",
           types, "value");
  ask_each(
      R"(add_const add_cv add_lvalue_reference add_pointer add_rvalue_reference add_volatile decay
      remove_all_extents remove_const remove_cv remove_extent remove_pointer remove_reference
      remove_volatile)",
      types, "type");
  ask_each("make_signed make_unsigned", integers, "type");
  ask_each("underlying_type make_signed make_unsigned", enumerations, "type");
  ask_type("std::underlying_type_t<Flag>");
  ask_type("__underlying_type(Plain)");
  for (const char* type :
       {"bool", "char", "unsigned short", "int", "unsigned long", "wchar_t", "float", "double"}) {
    ask_type(cat("std::common_type_t<", type, ", Plain>"));
    for (const std::string_view member :
         standard::names_in("min() max() lowest() epsilon() denorm_min() infinity() round_error() "
                            "digits digits10 max_digits10 "
                            "min_exponent max_exponent10 is_signed is_integer is_exact is_iec559 "
                            "is_modulo has_infinity")) {
      ask_value(cat("std::numeric_limits<", type, ">::", member));
    }
  }
  expect_same_answers(1400);
}

TEST_F(AsWithNvcc, MathsHasTheSameOverloads) {
  text += "#include <cmath>\n#include <cstdlib>\nenum Plain { none };\n";
  const auto numbers = standard::names_in("1.f 1. 1 1UL 'a' true");
  const auto ask_call = [&](std::string_view name, const std::string& arguments) {
    for (const char* scope : {"", "std::"}) {
      ask_type(cat("decltype(", scope, name, '(', arguments, "))"));
    }
  };
  for (const auto& [names, kind] : standard::promotions()) {
    for (const std::string_view name : standard::names_in(names)) {
      for (const std::string_view x : numbers) {
        if (kind == "__HONE_UNARY" || contains(kind, "SCALING")) {
          ask_call(name, cat(x, kind == "__HONE_UNARY" ? "" : ", 2"));
          continue;
        }
        for (const char* y : {"2.f", "2.", "2"}) {
          ask_call(name, cat(x, ", ", y, kind == "__HONE_TERNARY" ? ", 3.f" : ""));
        }
      }
    }
  }
  for (const std::string_view x : numbers) {
    for (const std::string_view name : standard::names_in("isnan isinf isfinite signbit")) {
      ask_call(name, std::string(x));
    }
  }
  for (const char* x : {"1.f", "1.", "1", "1L", "1LL", "'a'"}) {
    ask_call("abs", x);
  }
  expect_same_answers(900);
}

}  // namespace
}  // namespace hone::test
