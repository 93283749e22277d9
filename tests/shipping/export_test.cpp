#include <hone/embedded/heat.cu.hpp>
#include <map>

#include "service/fixture.hpp"

namespace hone::test {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

std::map<fs::path, fs::file_time_type> files_in(const fs::path& directory) {
  std::map<fs::path, fs::file_time_type> files;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    files[entry.path()] = entry.last_write_time();
  }
  return files;
}

class Export : public LaunchTest {
 protected:
  /// As on another machine, with an empty cache.
  void move_to(const std::string& cache) {
    restart();
    settings.cache_dirs = {directory.path() / cache};
  }

  Report tune_increment(int count) {
    const Buffer<float> data(ramp(count));
    return kernel("increment").tune(threads(count), data, count);
  }

  /// One step on 32 rows of a ramp, which changes only next to where it wraps.
  static std::vector<float> step(const Kernel& heat) {
    const Buffer<float> current(ramp(1024));
    const Buffer<float> next(1024);
    const Buffer<float> halo(64);
    const Buffer<float> edges(64);
    heat.launch(threads(32, 32), next, edges, current, halo, 32, 32, 0.125F, 1);
    return next.read();
  }

  std::string file = directory.path() / "kernels.hone";
};

TEST_F(Export, EmbeddedSourceRunsItsWinnerWithNoCompilerAndAReadOnlyCache) {
  settings.flags = search_only({"block", "prec-div"}) + " -fold=nx";
  const auto path = source_path("examples/kernels/heat.cu");
  const auto expected = step(Program::from_file(path, {.service = service()}).kernel("heat"));
  const Report tuned = only_choice();
  ASSERT_EQ(tuned.outcome, Outcome::tuned);
  EXPECT_EQ(expected[40], 41);
  EXPECT_EQ(expected[32], 33 + 4);
  EXPECT_EQ(service().export_cache(file), 1U);
  move_to("shipped");
  EXPECT_EQ(service().import_cache(file), 1U);

  restart();
  const fs::path shipped = settings.cache_dirs.front();
  const auto before = files_in(shipped);
  settings.cache_dirs = {directory.write("file", "") + "/home", shipped};
  settings.nvrtc = settings.worker = directory.path() / "none";
  settings.mode = Mode::require;
  const Program program = Program::from_embedded(embedded::heat_cu, {.service = service()});
  EXPECT_EQ(step(program.kernel("heat")), expected);
  EXPECT_EQ(only_choice().outcome, Outcome::cached);
  EXPECT_EQ(only_choice().source, "heat.cu");
  EXPECT_EQ(only_choice().guard, "nx=32");
  EXPECT_EQ(only_choice().winner.code, tuned.winner.code);
  EXPECT_THAT(messages(LogLevel::warning), IsEmpty());
  EXPECT_EQ(files_in(shipped), before);
}

TEST_F(Export, EmbeddedSourceRefusesHeadersThatItCouldNotTake) {
  const auto error_with = [&](Options options) {
    options.service = service();
    return error_of<SettingError>(
        [&] { (void)Program::from_embedded(embedded::heat_cu, options); });
  };
  EXPECT_THAT(error_with({.flags = "-include extra.h"}), HasSubstr("heat.cu is embedded"));
  EXPECT_THAT(error_with({.headers = {{"extra.h", ""}}}), HasSubstr("Options::headers"));
  EXPECT_THROW((void)Program::from_embedded({}), Error);
}

TEST_F(Export, GlobalThatIsSetBeforeAnyKernelNeedsNoCompilerEither) {
  const Buffer<float> data(ramp(n));
  const auto weigh = [&] {
    const Program weighing = program("weigh");
    const std::vector<float> weights(4, 5);
    weighing.set_global("weights", weights.data(), 4 * sizeof(float));
    const Buffer<float> out(n);
    weighing.kernel("weigh").launch(threads(n), out, data, n);
    EXPECT_EQ(out.read(), ramp(n, 5, 5));
  };
  weigh();
  service().export_cache(file);
  move_to("shipped");
  settings.nvrtc = directory.path() / "none";
  service().import_cache(file);
  weigh();
  EXPECT_EQ(only_choice().outcome, Outcome::cached);
}

TEST_F(Export, GlobalIsReadBeforeAnyLaunchWithNoCompiler) {
  const Buffer<float> data(ramp(n));
  (void)kernel("weigh").tune(threads(n), data, data, n);
  service().export_cache(file);
  move_to("shipped");
  settings.nvrtc = directory.path() / "none";
  service().import_cache(file);
  const Program weighing = program("weigh");
  (void)weighing.kernel("weigh");
  std::vector<float> weights(4);
  weighing.get_global("weights", weights.data(), 4 * sizeof(float));
  EXPECT_EQ(weights, ramp(4));
}

TEST_F(Export, KernelThatCannotBeTunedShipsItsBaselineAndIsStillTriedAgain) {
  const auto scale = [&](int count) {
    const Buffer<float> in(ramp(n));
    const Buffer<float> out(n);
    kernel("scale").launch(threads(n), out, in, 2, count);
    EXPECT_EQ(out.read(), count == n ? ramp(n, 2, 2) : ramp(n, 0, 0));
    return only_choice();
  };
  EXPECT_EQ(scale(0).outcome, Outcome::untuned);
  EXPECT_EQ(service().export_cache(file), 0U);
  settings.mode = Mode::retune;
  restart();
  EXPECT_EQ(scale(n).outcome, Outcome::tuned);

  settings.nvrtc = directory.path() / "none";
  for (const Mode mode : {Mode::require, Mode::cached, Mode::tune}) {
    move_to(to_string(mode));
    settings.mode = mode;
    service().import_cache(file);
    EXPECT_THAT(scale(n).reason, HasSubstr("its tuning was declined: this launch changes nothing"));
  }
}

TEST_F(Export, HoldsJustTheChoicesNamedAndNothingOfOtherSources) {
  (void)tune_increment(n);
  const CacheEntry first = service().cache_entries().front();
  (void)tune_increment(8 * n);
  (void)from_source("__global__ void other(int secret_name) {}").kernel("other");
  EXPECT_EQ(service().export_cache(file, {first.id, first.id}), 1U);
  EXPECT_THAT(read_text(file), ::testing::Not(HasSubstr("secret_name")));
  const auto entries = entries_in_export(file);
  ASSERT_THAT(entries, SizeIs(1));
  EXPECT_EQ(entries[0].id, first.id);
  EXPECT_EQ(to_json(entries[0].report), to_json(first.report));
  EXPECT_THAT(error_of<Error>([&] { service().export_cache(file, {"abc"}); }),
              HasSubstr("no choice with the id abc"));
  EXPECT_THAT(error_of<Error>([&] { service().export_cache(file + "/below"); }),
              HasSubstr("cannot write"));
}

TEST_F(Export, DamagedOrForeignFileIsRefusedAndWritesNothing) {
  EXPECT_THAT(error_of<Error>([&] { service().export_cache(file); }), HasSubstr("no choices"));
  (void)tune_increment(n);
  service().export_cache(file);
  const std::string whole = read_text(file);
  move_to("shipped");
  const auto error_for = [&](const std::string& bytes) {
    return error_of<Error>([&] { service().import_cache(directory.write("bad", bytes)); });
  };
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  EXPECT_THAT(error_for(flipped), HasSubstr("is damaged"));
  EXPECT_THAT(error_for(whole.substr(0, whole.size() - 1)), HasSubstr("is damaged"));
  EXPECT_THAT(error_for("hone export 1\r" + whole.substr(13)), HasSubstr("as a binary file"));
  EXPECT_THAT(error_for("hone export 3" + whole.substr(13)), HasSubstr("a newer hone"));
  EXPECT_THAT(error_for(""), HasSubstr("is not a file of 'hone cache export'"));
  EXPECT_FALSE(fs::exists(settings.cache_dirs.front()));
}

TEST_F(Export, ImportThatTheCacheCannotKeepIsAnError) {
  (void)tune_increment(n);
  service().export_cache(file);
  move_to("kernels.hone/below");
  EXPECT_THAT(error_of<Error>([&] { service().import_cache(file); }), HasSubstr("cannot import"));
  move_to("small");
  settings.cache_size = 1000;
  EXPECT_THAT(error_of<Error>([&] { service().import_cache(file); }), HasSubstr("HONE_CACHE_SIZE"));
}

/// export-v1.hone is what a user stored with format 1. It never changes, and this test never goes.
TEST_F(Export, Version1OpensWhole) {
  settings.precision = 1e-5;  // which it was tuned under
  settings.flags = search_only({"block"}) + " -fold=a";
  settings.mode = Mode::require;
  settings.nvrtc = directory.path() / "none";
  EXPECT_EQ(service().import_cache(source_path("tests/shipping/export-v1.hone")), 1U);
  const Report stored = service().cache_entries().at(0).report;
  EXPECT_EQ(stored.winner.block, Dim(512));
  EXPECT_EQ(count_trials(stored, Status::ok), 12);
  const Buffer<float> data(ramp(n));
  const Buffer<float> out(n);
  const Kernel scale =
      from_source(read_text(source_path("tests/shipping/export-v1.txt"))).kernel("scale");
  if (on_standin()) {
    scale.launch(threads(n), out, data, 2, n);
    EXPECT_EQ(out.read(), ramp(n, 2, 2));
    EXPECT_EQ(only_choice().guard, "a=2");
  }
  EXPECT_THAT(error_of<MissError>([&] { scale.launch(threads(10), out, data, 2, 10); }),
              HasSubstr("there 2^10 threads"));
  EXPECT_THAT(messages(LogLevel::warning), ElementsAre());
}

}  // namespace
}  // namespace hone::test
