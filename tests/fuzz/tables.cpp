// Tables: CSV in all its dialects, the exports of monitoring tools, NumPy and Matrix Market.
#include <cmath>

#include "fuzz/target.hpp"
#include "gapless/examine.hpp"
#include "table/reshape.hpp"

namespace gapless::fuzz {
namespace {

using namespace std::string_literals;

/// Larger tables take long, and try nothing new.
constexpr double most_cells_written = 1e4;

void write_back(const TableFile& file) {
  Matrix filled = file.table().values;
  const auto rows = static_cast<double>(row_count(filled));
  const auto columns = static_cast<double>(column_count(filled));
  if ((rows + 1) * (columns + 1) > most_cells_written) return;
  if (auto* dense = std::get_if<DenseMatrix<double>>(&filled)) {
    for (double& value : dense->values) value = std::isnan(value) ? 1234.5 : value;
  }
  Outputs outputs;
  file.write_filled(context(), filled, scratch("filled"), outputs);
  file.write_cells(context(), filled, {}, scratch("cells"), outputs);
}

enum Choice {
  merges = 1,
  has_step = 2,
  has_zone = 4,
  has_counters = 8,
  is_list = 16,
  is_examined = 32
};

ReadOptions options_of(unsigned choice) {
  ReadOptions options;
  if ((choice & merges) != 0) options.duplicates = Duplicates::mean;
  if ((choice & has_step) != 0) options.step = 86400;
  if ((choice & has_zone) != 0) options.times = {"America/Toronto", DateOrder::day_month_year};
  options.counter = (choice & has_counters) != 0;
  return options;
}

std::string with(int choice, const std::string& text) {
  return static_cast<char>(choice) + text;
}

void answer_list(const std::string& path) {
  static const TableFile table(context(), as_file("time,a,b\n1,1,\n2,,4\n", "table"));
  const WantedCells wanted(context(), path, table);
  const std::vector<Answer> answers(wanted.cells().size(), {1.5, CellStatus::filled});
  Outputs outputs;
  wanted.write_answers(answers, true, scratch("answers"), outputs);
}

void read_table(std::string_view bytes) {
  const unsigned choice = take_choice(bytes);
  const std::string path = as_file(bytes);
  if ((choice & is_list) != 0) return answer_list(path);
  if ((choice & is_examined) != 0) return void(examine(context(), path, options_of(choice)));
  write_back(TableFile(context(), path, options_of(choice)));
}

Seeds csv_seeds() {
  const std::string wide =
      "time,a,b,note\n2024-03-01 00:00,1.5,,\"x, \"\"y\"\"\"\n2024-03-01 00:05,NA,2e3,\n";
  return {
      with(0, wide),
      with(is_examined, wide),
      with(0, "1 2 3\n4 nan 6\n"),
      with(0,
           "\xef\xbb\xbfsep=;\r\nA title\r\n\r\nid;a;b;\r\n# "
           "note\r\nx;1.234,5;;\r\nid;a;b;\r\ny;2,5;3;\r\n"),
      with(0, "\xff\xfei\0d\0\t\0a\0\n\0x\0\t\0001\0\n\0y\0\t\0\n\0"s),
      with(0, "id,caf\xe9\rx,\"1,234.5\"\ry,\r"),
      with(merges, "user,item,stars\n7,a,1\n007,b,5\n7,a,3\n"),
      with(has_step,
           "ts,host,port,in,out\n1709251202,r,1,1,2\n1709337599,r,1,3,\n1709424007,r,2,5,6\n"),
      with(has_zone,
           "date,time,a\n02/11/2025,01:00,1\n02/11/2025,01:30,\n02/11/2025,01:00,3\n02/11/"
           "2025,01:30,4\n"),
      with(has_counters,
           "time,port,value\n0,a,4294967000\n1,a,200\n3,a,900\n0,b,9000000000\n1,b,500\n2,b,700\n"),
      with(has_counters, "time,a\n0,10\n1,20\n2,\n3,50\n"),
      with(is_list, "row,column\n1,b\n2,a\n")};
}

Seeds export_seeds() {
  return {
      with(0,
           "#group,false,false,false,false,true,true\n#datatype,string,long,dateTime:RFC3339,"
           "double,string,string\n"
           "#default,_result,,,,,\n,result,table,_time,_value,_field,host\n,,0,2024-03-01T00:00:"
           "00Z,1,in,a\n"
           ",,0,2024-03-01T00:01:00Z,2,in,a\n\n#group,false,false,false,false,true\n"
           "#datatype,string,long,dateTime:RFC3339,long,string\n#default,_result,,,,\n"
           ",result,table,_time,_value,_field\n,,1,2024-03-01T00:00:00Z,3,out\n"),
      with(0, R"({"status":"success","data":{"resultType":"matrix","result":[
{"metric":{"__name__":"up","job":"a"},"values":[[1709296200,"1"],[1709296260.5,"NaN"]]},
{"metric":{"job":"b"},"values":[[1709296200,"+Inf"],[1709296260.5,"2"]]}]},"warnings":["w"]})"),
      with(0, R"({"about":"RRDtool graph JSON output","meta":{"start":1709296200,"end":1709296500,
"step":300,"legend":["a","b"]},"data":[[1.0e+00,null],[2,3]]})"),
      with(
          0,
          "<xport><meta><start>1709296200</start><end>1709296500</end><step>300</step><rows>2</"
          "rows>"
          "<columns>1</columns><legend><entry>a</entry></legend></meta><data><row><t>1709296200</t>"
          "<v>NaN</v></row><row><t>1709296500</t><v0>1e0</v0></row></data></xport>"),
      with(0, R"(<TrafficMatrixFile><info><date>2024-03-01T00:00:00</date><duration>900</duration>
<units><unit type="bandwidth" value="kbps"/></units></info><IntraTM ASID="1"><src id="1">
<dst id="2">1.5</dst></src><src id="2"><dst id="1">2</dst></src></IntraTM></TrafficMatrixFile>)")};
}

std::string npy(const std::string& header, const std::string& numbers) {
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size() + 1) + '\0' + header + '\n' + numbers;
}

Seeds array_seeds() {
  const Table table{DenseMatrix<double>{2, 2, {1, NAN, 3, 4}}};
  const auto packed = written("a.npy.gz", [&](const auto& path, auto& outputs) {
    write_table(context(), table, path, outputs);
  });
  return {packed,
          npy("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1), }", "1234567\x7f"),
          npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2)}", "12345678"),
          npy("{'descr': '|b1', 'fortran_order': False, 'shape': (2,)}", "\1\1"),
          "%%MatrixMarket matrix coordinate real symmetric\n% note\n3 3 2\n1 1 1.5\n3 2 -2e1\n",
          "%%MatrixMarket matrix array integer skew-symmetric\n3 3\n1\n2\n3\n",
          "%%MatrixMarket vector coordinate pattern general\n4 2\n1\n3\n"};
}

void read_array(std::string_view bytes) {
  write_back(TableFile(context(), as_file(bytes)));
}

}  // namespace

std::vector<Target> table_targets() {
  return {{"csv", csv_seeds, read_table},
          {"export", export_seeds, read_table},
          {"array", array_seeds, read_array}};
}

}  // namespace gapless::fuzz
