resource "kubernetes_config_map_v1_data" "users" {
  metadata {
    name      = "aws-auth"
    namespace = "kube-system"
  }

  data = {
    mapUsers = yamlencode([{
      userarn  = "arn:aws:iam::111122223333:user/alice"
      username = "alice"
      groups   = ["auditors"]
    }])
  }
}
