gapless_test(report SOURCES report_test.cpp USES gapless_report)
