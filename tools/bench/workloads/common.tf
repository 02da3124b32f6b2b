variable "size" {
  type = number
}

variable "revision" {
  description = "Appears in every object, so raising it updates them all."
  type        = number
}

locals {
  namespace = "bench"
  # range() stops at 1,024, so count the characters of a padded string.
  indexes  = [for i, _ in split("", format("%${var.size}s", "")) : i]
  names    = toset([for i in local.indexes : "item-${i}"])
  settings = { for i in range(8) : "OPTION_${i}" => "choice-${i}" }
}
