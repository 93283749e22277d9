#include <gtest/gtest.h>

#include <random>

#include "fuzz/target.hpp"

namespace hone::fuzz {
namespace {

class Mutator {
 public:
  Mutator(const Texts& seeds, const Texts& words) : seeds_(seeds), words_(words) {}

  std::string next() {
    std::string text = any_of(seeds_);
    for (std::size_t edits = 1 + below(3); edits > 0; --edits) {
      edit(text);
    }
    return text;
  }

 private:
  /// The standard's distributions differ between libraries, and its engines do not.
  std::size_t below(std::size_t limit) { return random_() % limit; }
  const std::string& any_of(const Texts& texts) { return texts[below(texts.size())]; }

  void edit(std::string& text) {
    const std::size_t at = below(text.size() + 1);
    const std::string& word = any_of(words_);
    const std::string& other = any_of(seeds_);
    const std::size_t length = 1 + below(16);
    // clang-format off
    switch (below(8)) {
      case 0: text.erase(at, length); break;
      case 1: text.resize(at); break;
      case 2: text.insert(at, other, below(other.size()), 4 * length); break;
      case 3: text.insert(at, word); break;
      case 4: text.replace(at, word.size(), word); break;
      case 5: text.replace(at, 1, word); break;
      case 6: text.replace(at, 1, 1, static_cast<char>(length - 1)); break;
      default: text.replace(at, 1, 1, static_cast<char>(below(256))); break;
    }
    // clang-format on
  }

  const Texts& seeds_;
  const Texts& words_;
  std::mt19937 random_{1};
};

struct Plan {
  Target target;
  int mutants = 0;  ///< under a second's worth without optimisation
};

void PrintTo(const Plan& plan, std::ostream* out) { *out << plan.target.name; }

class Reader : public testing::TestWithParam<Plan> {};

TEST_P(Reader, TakesItsSeeds) {
  const Target& target = GetParam().target;
  for (const std::string& seed : target.seeds()) {
    EXPECT_TRUE(target.check(seed)) << testing::PrintToString(seed);
  }
}

TEST_P(Reader, KeepsItsPropertiesOnMutants) {
  const auto& [target, mutants] = GetParam();
  const Texts seeds = target.seeds();
  Mutator mutator(seeds, target.words);
  int taken = 0;
  for (int i = 0; i < mutants; ++i) {
    const std::string input = mutator.next();
    ASSERT_NO_THROW(taken += target.check(input) ? 1 : 0) << testing::PrintToString(input);
  }
  // Most properties speak only of input that is taken.
  EXPECT_GT(taken, mutants / 50);
  EXPECT_LT(taken, mutants);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Reader,
                         testing::Values(Plan{source_target(), 200}, Plan{flags_target(), 5000},
                                         Plan{expression_target(), 3000},
                                         Plan{cubin_target(), 3000}, Plan{ptx_target(), 200},
                                         Plan{wire_target(), 2000}, Plan{record_target(), 1000},
                                         Plan{npy_target(), 10000}, Plan{csv_target(), 5000},
                                         Plan{python_target(), 3000}, Plan{t1_target(), 1000}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace hone::fuzz
