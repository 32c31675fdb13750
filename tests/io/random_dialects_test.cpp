// Tables are saved in dialects drawn at random, read, filled, and compared with what was saved.
#include <utility>

#include "core/random.hpp"
#include "io/file_fixture.hpp"
#include "io/text_encoding.hpp"

namespace gapless {
namespace {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed, 0) {}

  std::size_t below(std::size_t count) { return random_.bits(drawn_++) % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  std::string pick(const Texts& choices) { return choices[below(choices.size())]; }

 private:
  Random random_;
  std::uint64_t drawn_ = 0;
};

/// A file, and the same with 0.25 in each hole.
class SavedTable {
 public:
  explicit SavedTable(std::uint64_t seed) : dice_(seed) {
    if (has_mark_) add(std::string(byte_order_mark));
    if (!is_spaced_ && dice_.one_in(6)) add("sep=" + delimiter_.substr(0, 1) + line_end_);
    if (dice_.one_in(4)) add("# Made by: us, \"today" + line_end_);
    if (dice_.one_in(4))
      add(dice_.pick({"Report", "Load of all links", "Links, March"}) + line_end_);
    if (dice_.one_in(4)) add(line_end_);
    std::string header = field(dice_.pick({"time", "TIME", "Time (UTC)"}));
    for (std::size_t count = 2 + dice_.below(4); labels.size() < count;) {
      labels.push_back(dice_.pick({"r1->r2 ", "Köln", "a,b", "a;b", "say \"x\"", "=x"}) +
                       std::to_string(labels.size()));
      header += delimiter_ + field(labels.back());
    }
    header += (!is_spaced_ && dice_.one_in(4) ? delimiter_ : "") + line_end_;
    add(header);
    const std::string end = (!is_spaced_ && dice_.one_in(4) ? delimiter_ : "") + line_end_;
    for (std::size_t day = 10, last = 14 + dice_.below(15); day < last; ++day) {
      add(field("2024-03-" + std::to_string(day) + " 12:00"));
      for (std::size_t column = 0; column < labels.size(); ++column) add_cell();
      add(end);
      if (dice_.one_in(6)) add(dice_.pick({line_end_, "# checked" + line_end_, header}));
    }
    for (std::string* text : {&bytes, &filled_bytes}) {
      const std::string utf8 = std::exchange(*text, {});
      EXPECT_TRUE(Recoder(usual_encoding, encoding_).convert(utf8, *text));
    }
  }

  std::string bytes;
  std::string filled_bytes;
  Texts labels;
  std::vector<double> values;  ///< With 0.25 for a hole, which no known cell is.

 private:
  void add(const std::string& text) {
    bytes += text;
    filled_bytes += text;
  }

  [[nodiscard]] std::string field(const std::string& text) const {
    const std::string special = {delimiter_[0], '"'};
    if (!quotes_all_ && text.find_first_of(special) == std::string::npos) return text;
    std::string quoted = "\"";
    for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
  }

  void add_cell() {
    const std::string mark = has_commas_ ? "," : ".";
    add(delimiter_.substr(0, 1));
    const std::string padding = delimiter_.substr(1);
    if (!values.empty() && dice_.one_in(4)) {
      values.push_back(0.25);
      bytes += padding + field(dice_.pick({"NA", "null", is_spaced_ ? "nan" : ""}));
      filled_bytes += has_commas_ && delimiter_[0] == ',' ? "\"0,25\"" : "0" + mark + "25";
      return;
    }
    const std::string sign = dice_.pick({"", "", "-"});
    const std::string whole = std::to_string(1 + dice_.below(dice_.one_in(2) ? 900 : 90'000'000));
    // The first number shows the mark.
    const std::string decimals = values.empty() ? "5" : dice_.pick({"", "5", "07", "125", "0625"});
    values.push_back(std::stod(sign + whole + "." + decimals));
    std::string digits = whole;
    for (auto at = std::ssize(whole) - 3; at > 0; at -= 3) digits.insert(at, thousands_);
    add(padding + field(sign + digits + (decimals.empty() ? "" : mark + decimals)));
  }

  Dice dice_;
  std::string delimiter_ = dice_.pick({",", ", ", ";", "\t", "|", " ", "   "});
  bool is_spaced_ = delimiter_[0] == ' ';
  std::string line_end_ = dice_.pick({"\n", "\r\n", "\r"});
  std::string encoding_ = dice_.pick({"UTF-8", "ISO-8859-1", "UTF-16LE", "UTF-16BE"});
  bool has_mark_ = encoding_ != "ISO-8859-1" && dice_.one_in(2);
  bool has_commas_ = dice_.one_in(2);
  std::string thousands_ = dice_.pick({"", "", has_commas_ ? "." : ",", "\xc2\xa0", "'"});
  bool quotes_all_ = dice_.one_in(4);
};

class RandomDialects : public FileFixture {
 protected:
  void check(const SavedTable& saved) {
    const TableFile file = read(saved.bytes);
    std::vector<double> values = std::get<DenseMatrix<double>>(file.table().values).values;
    std::ranges::replace_if(values, [](double value) { return std::isnan(value); }, 0.25);
    EXPECT_EQ(values, saved.values);
    EXPECT_EQ(file.table().column_labels, saved.labels);
    EXPECT_TRUE(axis(file).is_clock);
    EXPECT_EQ(rewritten(file, everywhere(file, 0.25)), saved.filled_bytes);
  }
};

TEST_F(RandomDialects, ReadAsTheirCleanTwinsAndComeBackAlike) {
  for (std::uint64_t seed = 0; seed < 600 && !HasFailure(); ++seed) {
    const SavedTable saved(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + ":\n" + saved.bytes);
    EXPECT_NO_THROW(check(saved));
  }
}

}  // namespace
}  // namespace gapless
