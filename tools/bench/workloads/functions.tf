terraform {
  required_providers {
    kubernetes = {}
  }
}

locals {
  texts   = [for name in local.names : "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata: ${jsonencode(local.settings)}\n"]
  decoded = [for text in local.texts : provider::kubernetes::manifest_decode(text)]
}

output "sizes" {
  value = [
    length(provider::kubernetes::manifest_decode_multi(join("---\n", local.texts))),
    length(join("", [for o in local.decoded : provider::kubernetes::manifest_encode(o)])),
  ]
}
