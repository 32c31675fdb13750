gapless_layer(io
  SOURCES
    bands.cpp batches.cpp column_names.cpp column_roles.cpp column_sample.cpp counter_polls.cpp
    csv_fields.cpp csv_file.cpp csv_head.cpp csv_records.cpp csv_survey.cpp csv_syntax.cpp
    decimal_mark.cpp delimiter_change.cpp delimiter_guess.cpp elements.cpp entry_list.cpp
    examine.cpp export_lines.cpp exports.cpp head_lines.cpp headerless_roles.cpp influx_csv.cpp
    influx_tables.cpp input.cpp json_elements.cpp limits.cpp long_line_writer.cpp long_parse.cpp
    long_read.cpp long_times.cpp long_write.cpp market_file.cpp matrix_market_read.cpp
    matrix_market_write.cpp named_csv.cpp npy_cells.cpp npy_header.cpp npy_read.cpp npy_write.cpp
    output.cpp prometheus_json.cpp reading.cpp rrd_xport.cpp separators.cpp spooled_cells.cpp
    table_file.cpp table_source.cpp text_encoding.cpp time_column.cpp time_fields.cpp time_rows.cpp
    totem_matrices.cpp value_parser.cpp wanted_cells.cpp wide_read.cpp wide_values.cpp
    wide_write.cpp write_part.cpp write_table.cpp xml_elements.cpp
  USES gapless_scale gapless_table
  PRIVATE EXPAT::EXPAT fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_definitions(gapless_io PRIVATE ZLIB_CONST)
