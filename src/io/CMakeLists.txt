gapless_layer(io
  SOURCES
    bands.cpp batches.cpp column_names.cpp column_roles.cpp csv_file.cpp csv_syntax.cpp
    csv_fields.cpp csv_head.cpp csv_survey.cpp decimal_mark.cpp delimiter_guess.cpp head_lines.cpp
    csv_records.cpp examine.cpp limits.cpp market_file.cpp separators.cpp text_encoding.cpp
    delimiter_change.cpp entry_list.cpp input.cpp long_read.cpp long_write.cpp matrix_market_read.cpp
    matrix_market_write.cpp named_csv.cpp npy_cells.cpp npy_header.cpp npy_read.cpp npy_write.cpp
    output.cpp reading.cpp spooled_cells.cpp table_file.cpp time_column.cpp value_parser.cpp
    wanted_cells.cpp wide_read.cpp wide_values.cpp wide_write.cpp write_part.cpp
    write_table.cpp
    column_sample.cpp headerless_roles.cpp long_line_writer.cpp long_parse.cpp long_times.cpp
    elements.cpp export_lines.cpp exports.cpp influx_csv.cpp influx_tables.cpp json_elements.cpp
    prometheus_json.cpp rrd_xport.cpp totem_matrices.cpp xml_elements.cpp
    counter_polls.cpp time_fields.cpp time_rows.cpp
  USES gapless_scale gapless_table
  PRIVATE EXPAT::EXPAT fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_definitions(gapless_io PRIVATE ZLIB_CONST)
