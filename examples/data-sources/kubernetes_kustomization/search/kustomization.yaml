namespace: shop
configMapGenerator:
  - name: search
    literals: [INDEX=products]
