#include "store/archive.hpp"

#include <zlib.h>

#include <bit>
#include <cstdint>
#include <list>
#include <nlohmann/json.hpp>
#include <string_view>

#include "io/limits.hpp"

namespace gapless {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they are held");

constexpr std::uint32_t version = 1;

std::uint32_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

template <class T>
std::string_view bytes_of(const T* values, std::size_t count = 1) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

/// Each text follows its length.
std::string packed(const std::vector<std::string>& texts) {
  std::string bytes;
  for (const std::string& text : texts) {
    const std::uint64_t size = text.size();
    bytes.append(bytes_of(&size)).append(text);
  }
  return bytes;
}

class Cursor {
 public:
  Cursor(const ArchiveInput& source, std::string_view bytes) : source_(source), rest_(bytes) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) source_.reject_as_damaged("it is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <class T>
  T number() {
    T value;
    take(sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
    return value;
  }

  /// All that is left.
  template <class T>
  std::vector<T> numbers() {
    std::vector<T> values((rest_.size() + sizeof(T) - 1) / sizeof(T));
    const std::string_view bytes = take(values.size() * sizeof(T));
    bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
    return values;
  }

  std::string_view take_checked(std::uint64_t size, std::uint32_t sum, const std::string& name) {
    const std::string_view taken = take(size);
    if (checksum(taken) != sum) source_.reject_as_damaged("the checksum of " + name + " is wrong");
    return taken;
  }

 private:
  const ArchiveInput& source_;
  std::string_view rest_;
};

Archive read_entries(const ArchiveInput& source, const nlohmann::json& manifest, Cursor& file) {
  Archive archive;
  manifest.at("words").get_to(archive.words);
  manifest.at("numbers").get_to(archive.numbers);
  for (const nlohmann::json& entry : manifest.at("arrays")) {
    const auto name = entry.at("name").get<std::string>();
    Cursor content(source, file.take_checked(entry.at("bytes"), entry.at("crc32"), name));
    if (entry.at("type") == "float64") {
      archive.arrays[name] = content.numbers<double>();
    } else if (entry.at("type") == "float32") {
      archive.floats[name] = content.numbers<float>();
    } else if (entry.at("type") == "text") {
      std::vector<std::string>& texts = archive.texts[name];
      while (!content.at_end()) texts.emplace_back(content.take(content.number<std::uint64_t>()));
    }
  }
  return archive;
}

}  // namespace

void write_archive(const ArchiveKind& kind, const Archive& archive,
                   const std::function<void(std::string_view)>& write) {
  nlohmann::json entries = nlohmann::json::array();
  std::vector<std::string_view> contents;
  const auto add = [&](const std::string& name, const char* type, std::string_view bytes) {
    entries.push_back(
        {{"name", name}, {"type", type}, {"bytes", bytes.size()}, {"crc32", checksum(bytes)}});
    contents.push_back(bytes);
  };
  for (const auto& [name, values] : archive.arrays) {
    add(name, "float64", bytes_of(values.data(), values.size()));
  }
  for (const auto& [name, values] : archive.floats) {
    add(name, "float32", bytes_of(values.data(), values.size()));
  }
  std::list<std::string> packed_texts;
  for (const auto& [name, texts] : archive.texts) {
    add(name, "text", packed_texts.emplace_back(packed(texts)));
  }

  const std::string manifest = nlohmann::json{
      {"words", archive.words},
      {"numbers", archive.numbers},
      {"arrays", entries}}.dump();
  const std::uint64_t size = manifest.size();
  const std::uint32_t sum = checksum(manifest);
  contents.insert(contents.begin(),
                  {kind.magic, bytes_of(&version), bytes_of(&size), bytes_of(&sum), manifest});
  for (const std::string_view bytes : contents) write(bytes);
}

Archive read_archive(const ArchiveInput& source) {
  const auto& [input, kind] = source;
  if (!input.bytes().starts_with(kind.magic)) {
    input.reject(std::string("not a ") + kind.noun + "; " + kind.if_foreign);
  }
  Cursor file(source, input.bytes().substr(kind.magic.size()));
  const auto found = file.number<std::uint32_t>();
  if (found == 0) source.reject_as_damaged("it has no version");
  if (found > version) source.reject_as_newer("has format version " + std::to_string(found));
  const auto size = file.number<std::uint64_t>();
  const auto sum = file.number<std::uint32_t>();
  const std::string_view manifest = file.take_checked(size, sum, "the manifest");
  if (nests_too_deep(manifest)) source.reject_as_damaged("its manifest nests too deep");
  try {
    Archive archive = read_entries(source, nlohmann::json::parse(manifest), file);
    if (!file.at_end()) source.reject_as_damaged("there are bytes after its end");
    return archive;
  } catch (const nlohmann::json::exception&) {
    source.reject_as_damaged("its manifest cannot be read");
  }
}

void ArchiveInput::reject_as_damaged(const std::string& cause) const {
  input.reject(std::string("the ") + kind.noun + " is damaged: " + cause + "; " + kind.if_damaged);
}

void ArchiveInput::reject_as_newer(const std::string& cause) const {
  input.reject(std::string("the ") + kind.noun + " " + cause +
               ", which needs a newer Gapless; upgrade, or make it anew");
}

}  // namespace gapless
