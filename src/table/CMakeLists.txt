gapless_layer(table USES gapless_core)
