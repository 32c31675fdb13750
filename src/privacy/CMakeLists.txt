gapless_layer(privacy USES gapless_crypto)
