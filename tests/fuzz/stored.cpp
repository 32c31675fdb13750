// What Gapless stores for itself: models, keys, identities, groups and checkpoints.
#include <array>
#include <filesystem>
#include <limits>

#include "federation/group.hpp"
#include "fuzz/target.hpp"
#include "gapless/anomalies.hpp"
#include "gapless/generate.hpp"
#include "gapless/masking.hpp"
#include "store/archive.hpp"

namespace gapless::fuzz {
namespace {

Table small_table(Example example, std::int64_t rows) {
  GenerateOptions options{.example = example, .rows = rows, .columns = 6, .known = 0.8};
  if (example == Example::low_rank) options.rank = 2;
  return generate(context(), options).table;
}

const Table& series() {
  static const Table table = small_table(Example::traffic, 24);
  return table;
}

const Table& plain() {
  static const Table table = small_table(Example::low_rank, 24);
  return table;
}

double awkward_number(double old, std::minstd_rand& random) {
  const std::array numbers{0.0,    1.0,    -1.0,   0.5,    old + 1, old - 1, old * 2, -old,
                           1000.0, 65536., 0x1p31, 0x1p63, 1e300,   -1e300,  1e-300,  0x1p31 - 1};
  return numbers[random() % numbers.size()];
}

template <class Entries>
auto* any_entry(Entries& entries, std::minstd_rand& random) {
  return entries.empty() ? nullptr : &std::next(entries.begin(), random() % entries.size())->second;
}

template <class T>
void disturb(std::vector<T>* values, std::minstd_rand& random) {
  if (values == nullptr) return;
  if (values->empty() || random() % 4 == 0) {
    values->resize(random() % (values->size() + 3));
  } else if constexpr (std::is_floating_point_v<T>) {
    T& value = (*values)[random() % values->size()];
    value = random() % 8 == 0 ? std::numeric_limits<T>::quiet_NaN()
                              : static_cast<T>(awkward_number(value, random));
  }
}

/// Changes one entry, and keeps the container sound.
std::string mutate_archive(std::string_view bytes, std::minstd_rand& random) {
  const ArchiveKind kind{bytes.substr(0, 8), "archive", "", ""};
  Archive archive = read_archive({Input(context(), as_file(bytes)), kind});
  switch (random() % 4) {
    case 0:
      if (double* number = any_entry(archive.numbers, random)) {
        *number = awkward_number(*number, random);
      }
      break;
    case 1:
      disturb(any_entry(archive.arrays, random), random);
      break;
    case 2:
      disturb(any_entry(archive.floats, random), random);
      break;
    default:
      disturb(any_entry(archive.texts, random), random);
  }
  std::string changed;
  write_archive(kind, archive, [&](std::string_view part) { changed += part; });
  return changed;
}

template <class AnyModel>
std::string saved(const AnyModel& model) {
  return written("model",
                 [&](const auto& path, auto& outputs) { save_model(model, path, outputs); });
}

Seeds model_seeds() {
  const Table history = small_table(Example::traffic, 300);
  Seeds seeds{saved(find_anomalies(context(), {}, history).model)};
  for (const Method method : {Method::interpolate, Method::seasonal, Method::blend}) {
    const FillOptions options{.method = method, .effort = Effort::fast, .period_steps = 12};
    seeds.push_back(saved(fill(context(), options, history).model));
  }
  for (const int parts : {1, 2}) {
    const FillOptions options{.method = Method::als, .rank = 2, .ridge = 0.01, .parts = parts};
    seeds.push_back(saved(fill(context(), options, small_table(Example::low_rank, 100)).model));
  }
  return seeds;
}

void read_model(std::string_view bytes) {
  const std::string path = as_file(bytes);
  if (!bytes.starts_with(model_archive.magic)) {
    find_anomalies(context(), {.model = load_normal_model(context(), path)}, series());
    return;
  }
  const Model model = load_model(context(), path);
  if (!is_accepted([&] { predict(context(), model, series(), 0.9); })) {
    predict(context(), model, plain(), 0.9);
  }
}

struct Secrets {
  Secrets() {
    masked = mask(context(), {.key_file = scratch("mask.key")}, plain()).values;
    for (const std::string name : {"a", "b", "c"}) {
      create_identity(name, scratch(name + ".key"), scratch(name + ".pub"));
    }
    const Group group = read_group({scratch("a.pub"), scratch("b.pub"), scratch("c.pub")});
    written("group", [&](const auto& path, auto& outputs) { write_group(group, path, outputs); });
  }

  Matrix masked;
};

const Secrets& secrets() {
  static const Secrets made;
  return made;
}

Seeds key_seeds() {
  secrets();
  Seeds seeds;
  for (const char* name : {"mask.key", "a.key", "a.pub", "group"}) {
    seeds.push_back(contents(scratch(name)));
  }
  return seeds;
}

void read_key(std::string_view bytes) {
  const Matrix& masked = secrets().masked;
  const std::string path = as_file(bytes);
  if (bytes.starts_with('G')) {
    unmask(context(), UnmaskOptions{.key_file = path}, masked);
    mask(context(), {.key_file = path}, plain());
  } else if (!is_accepted([&] { federation::read_membership(scratch("group"), path); }) &&
             !is_accepted([&] { federation::read_membership(path, scratch("a.key")); })) {
    read_group({path, scratch("b.pub"), scratch("c.pub")});
  }
}

/// One model by either solver, or tiles; for all cells or for some.
constexpr unsigned checkpointed_jobs = 6;

void run_checkpointed(unsigned job, const std::string& path) {
  static const Table table = small_table(Example::low_rank, 6);
  FillOptions options{
      .method = Method::als, .rank = 1, .ridge = 0.1, .tolerance = 0.01, .checkpoint = path};
  if (job % 3 == 1) {
    options.method = Method::sgd;
    options.epochs = 3;
  } else if (job % 3 == 2) {
    options.parts = 2;
    options.partition = Partition::even;
  }
  if (job < 3) {
    fill(context(), options, table);
  } else {
    fill(context(), options, table, std::vector<Cell>{{0, 1}, {5, 5}});
  }
}

Seeds checkpoint_seeds() {
  Seeds seeds;
  for (unsigned job = 0; job < checkpointed_jobs; ++job) {
    const std::string path = as_file("");
    run_checkpointed(job, path);
    seeds.push_back(static_cast<char>(job) + contents(path));
  }
  return seeds;
}

void read_checkpoint(std::string_view bytes) {
  const unsigned job = take_choice(bytes) % checkpointed_jobs;
  if (!bytes.empty()) run_checkpointed(job, as_file(bytes));
}

}  // namespace

std::vector<Target> stored_targets() {
  return {{"model", model_seeds, read_model, mutate_archive},
          {"key", key_seeds, read_key, mutate_archive},
          {"checkpoint", checkpoint_seeds, read_checkpoint}};
}

}  // namespace gapless::fuzz
