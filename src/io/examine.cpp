#include "gapless/examine.hpp"

#include <algorithm>
#include <filesystem>

#include "io/csv_file.hpp"
#include "io/table_source.hpp"

namespace gapless {
namespace {

void tell_roles(const Reading& reading, Notes& notes) {
  const CellNaming& naming = reading.naming;
  if (!naming.row.empty()) {
    notes.tell(naming.time ? "time_column" : "label_column", excerpt(naming.row));
  }
  if (!naming.keys.empty()) notes.tell("key_columns", excerpts(naming.keys));
  const std::vector<std::string>& labels = reading.table.column_labels;
  if (!labels.empty()) notes.tell(naming.time ? "series" : "columns", excerpts(labels));
}

/// What can still be said of a file that holds no table. Nothing unless it is CSV.
Notes notes_of_text(const Context& context, const Input& input, const CsvOptions& options) {
  Notes notes;
  if (trim(input.bytes().substr(0, 64)).find_first_of("{<%") == 0) return notes;
  try {
    const CsvFile file(context, input, options);
    file.describe(notes);
    notes.tell("first_line", excerpts(file.names()));
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
  }
  return notes;
}

/// Readings of a counter are never averaged, so the guess or the hint must give way.
void reconcile_with_counter(Duplicates given, std::vector<std::string>& words) {
  if (std::ranges::count(words, "--counter") == 0) return;
  if (given == Duplicates::mean || given == Duplicates::sum) std::erase(words, "--counter");
  const auto guess = std::ranges::find(words, "--duplicates");
  if (guess != words.end()) guess[1] = "last";
}

}  // namespace

Examination examine(const Context& context, const std::string& path, ReadOptions options) {
  constexpr std::size_t most_doubts = 8;
  // Opened once, since a pipe cannot be read again.
  std::error_code ignored;
  const auto input = std::filesystem::is_directory(path, ignored)
                         ? std::nullopt
                         : std::optional(Input(context, path));
  Examination found;
  Notes remedies;
  const Duplicates given_duplicates = options.duplicates;
  while (!found.file && !found.failure) {
    try {
      found.file.emplace(std::make_unique<TableFile::Source>(
          context, path, options, Allowance{host_budget(context)}, input));
    } catch (const Doubt& doubt) {
      if (found.doubts.size() == most_doubts ||
          std::ranges::count(found.doubts, doubt.what()) > 0) {
        found.failure = std::current_exception();
        break;
      }
      found.doubts.emplace_back(doubt.what());
      remedies.suggest(doubt.remedy().words);
      doubt.remedy().apply(options);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::bad_input && error.kind() != ErrorKind::bad_option) throw;
      found.failure = std::current_exception();
    }
  }
  Notes notes;
  if (found.file) {
    notes = found.file->source().reading.notes;
    tell_roles(found.file->source().reading, notes);
  } else if (input) {
    notes = notes_of_text(context, *input, options.csv);
  }
  remedies.suggest(notes.options);
  reconcile_with_counter(given_duplicates, remedies.options);
  found.facts = std::move(notes.facts);
  found.options = std::move(remedies.options);
  return found;
}

}  // namespace gapless
