# What each cluster holds before a workload starts.
apiVersion: v1
kind: Namespace
metadata: {name: bench}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: scrapers.bench.example.com}
spec:
  group: bench.example.com
  scope: Namespaced
  names: {kind: Scraper, plural: scrapers}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                selector:
                  type: object
                  properties:
                    matchLabels: {type: object, additionalProperties: {type: string}}
                targets:
                  type: array
                  items:
                    type: object
                    properties:
                      port: {type: string}
                      path: {type: string}
                      interval: {type: string}
