gapless_layer(federation USES gapless_crypto)
