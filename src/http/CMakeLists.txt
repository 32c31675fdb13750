gapless_layer(http USES gapless_crypto)
